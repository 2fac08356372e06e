"""A verifier of whole histories that follows only formats.md and record.md in docs/reference.

It imports nothing of the product. Whatever it refuses raises `Refused`.
"""

import base64
import hashlib
import json
from datetime import UTC, datetime, timedelta

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey

TERMINAL = {f"TASK_STATE_{name}" for name in ("COMPLETED", "CANCELED", "FAILED", "REJECTED")}
OWN_FILES = {"statement.txt", "checkpoint.txt", "contexts.jsonl", "consistency.jsonl", "index.txt"}
text, raw, b64 = str.encode, bytes.fromhex, base64.b64decode


class Refused(Exception):  # noqa: N818
    pass


def need(condition, what):
    if not condition:
        raise Refused(what)


def sha(data):
    return hashlib.sha256(data).digest()


def digest(*fields):
    return sha(b"".join(b"\xff" * 4 if f is None else len(f).to_bytes(4) + f for f in fields))


def number(value):
    return value.to_bytes(8, signed=True)


def micros(time):
    since = datetime.fromisoformat(time) - datetime(1970, 1, 1, tzinfo=UTC)
    return since // timedelta(microseconds=1)


def time(value):
    return number(micros(value))


ENVELOPE = {"format": number, "owner": raw, "contextId": text, "sequence": number, "taskId": text}
ENVELOPE |= {"version": number, "agent": text, "type": text, "state": text, "statusAt": time}
ENVELOPE |= {"payloadSize": number, "payloadDigest": raw, "files": text, "recordedAt": time}
ENVELOPE |= {"sourceAt": time, "actorKind": text, "actor": raw, "databaseRole": text}
ENVELOPE |= {"subject": raw, "links": text, "more": text}


def event_hash(previous, event):
    fields = (None if event[key] is None else kind(event[key]) for key, kind in ENVELOPE.items())
    return digest(b"event", previous, *fields)


def signature_on(note, public_key, algorithm):
    name, _, material = public_key.split("+", 2)
    public = b64(material)[1:]
    key_id = sha(text(f"{name}\n") + algorithm + public)[:4]
    body, lines = note.rsplit("\n\n", 1)
    for _, signer, signature in map(str.split, lines.splitlines()):
        if signer == name and b64(signature)[:4] == key_id:
            return f"{body}\n", b64(signature)[4:], Ed25519PublicKey.from_public_bytes(public)
    raise Refused("signature")


def check_signature(key, signature, message):
    try:
        key.verify(signature, text(message))
    except InvalidSignature:
        raise Refused("signature") from None


def signed_lines(note, public_key):
    body, signature, key = signature_on(note, public_key, b"\1")
    check_signature(key, signature, body)
    return body.splitlines()


def cosigned_time(note, public_key):
    body, signature, key = signature_on(note, public_key, b"\4")
    seconds = int.from_bytes(signature[:8])
    check_signature(key, signature[8:], f"cosignature/v1\ntime {seconds}\n{body}")
    return seconds


def node(left, right):
    return sha(b"\1" + left + right)


def root_from(leaf, index, size, path):
    last = size - 1
    for sibling in path:
        while index == last and index % 2 == 0 and index:
            index, last = index // 2, last // 2
        leaf = node(sibling, leaf) if index % 2 else node(leaf, sibling)
        index, last = index // 2, last // 2
    return leaf


def extends(old, old_root, new, new_root, path):
    path = [old_root, *path] if old & (old - 1) == 0 else path
    index, last = old - 1, new - 1
    while index % 2:
        index, last = index // 2, last // 2
    before = after = path[0]
    for sibling in path[1:]:
        if index % 2 or index == last:
            before, after = node(sibling, before), node(sibling, after)
            while index and index % 2 == 0:
                index, last = index // 2, last // 2
        else:
            after = node(after, sibling)
        index, last = index // 2, last // 2
    return (before, after, last) == (old_root, new_root, 0)


def check_chain(bundle):
    head, versions, earlier = raw(bundle["logId"]), {}, 0
    for sequence, event in enumerate(bundle["events"], start=1):
        head = event_hash(head, event | {key: bundle[key] for key in ("owner", "contextId")})
        need((event["sequence"], event["hash"]) == (sequence, head.hex()), "chain")
        need(earlier <= (earlier := micros(event["recordedAt"])), "time")
        if event["version"] is not None:
            version, state = versions.get(event["taskId"], (0, None))
            need(event["version"] == version + 1 and state not in TERMINAL, "version")
            versions[event["taskId"]] = event["version"], event["state"]
    return head


def events_of_subject(bundle):
    def names_them(event):
        return bundle["subject"] in {event["subject"], event["actor"]} - {None}

    tasks = {event["taskId"] for event in bundle["events"] if names_them(event)} - {None}
    spoke_last, first = False, {}
    for event in bundle["events"]:
        is_named = names_them(event)
        is_anothers = not is_named and bool(event["subject"] or event["actorKind"] == "client")
        began_as_anothers = first.setdefault(event["taskId"], is_anothers)
        is_reply = False
        if is_anothers:
            spoke_last = False
        elif event["type"] == "context.message":
            said = event["body"] and json.loads(event["body"])["frame"]["message"]
            is_reply = bool(spoke_last and said and said.get("role") != "ROLE_USER")
            spoke_last = is_named or is_reply
        in_their_task = event["taskId"] in tasks and not (is_anothers or began_as_anothers)
        if is_named or is_reply or in_their_task or event["taskId"] in bundle.get("tasks", ()):
            yield event


def covers(redaction, link, event):
    return (
        event["type"] != "redaction"
        and event["taskId"] == redaction["taskId"]
        and event["sequence"] <= min(link["through"], redaction["sequence"])
        and link.get("subject") in (None, event["subject"], event["actor"])
        and event["sequence"] in link.get("only", [event["sequence"]])
    )


def check_content(bundle):
    owner, subject = bundle["owner"], bundle.get("subject")
    is_excerpt = "subject" in bundle
    shown = list(events_of_subject(bundle)) if is_excerpt else bundle["events"]
    linked = {e["taskId"] for e in shown if "delegatedFrom" in json.loads(e["links"] or "{}")}
    need(linked >= set(bundle.get("tasks", ())), "tasks")
    need(all(e["body"] is None for e in bundle["events"] if e not in shown), "another's content")
    redactions = [
        (e, json.loads(e["links"])["redacts"]) for e in bundle["events"] if e["type"] == "redaction"
    ]
    names, files = {owner}, set()
    for event in shown:
        is_covered = any(covers(*redaction, event) for redaction in redactions)
        need(is_covered == (event["body"] is None), "payload")
        if not is_covered:
            stated = digest(b"payload", raw(event["salt"]), text(event["body"]))
            need(stated.hex() == event["payloadDigest"], "payload")
            for file in json.loads(event["body"])["files"] if event["files"] else ():
                need(sha(b64(bundle["files"].get(file["id"], ""))).hex() == file["sha256"], "file")
                files.add(file["id"])
        staff = None if event["actorKind"] == "client" else event["actor"]
        for used in {owner, event["subject"], event["actor"]} - {None}:
            if is_excerpt and used not in (owner, subject, staff):
                continue
            names.add(used)
            need(name := bundle["names"].get(used), "name")
            if name["salt"]:
                stated = digest(b"name", raw(name["salt"]), text(name["name"]))
                need(stated[:16].hex() == used, "name")
                continue
            erased_by = (used,) if used == staff else (used, owner)
            reach = [r["sequence"] for r, link in redactions if link.get("erases") in erased_by]
            is_accounted = reach and (used == owner or max(reach) >= event["sequence"])
            need(is_accounted and name["name"] == f"[erased {used}]", "name")
    need((names, files) == (set(bundle["names"]), set(bundle["files"])), "unused")


def verify_bundle(bundle, public_key):
    """Gives its checkpoint's lines."""
    head = check_chain(bundle)
    check_content(bundle)
    proof, note = bundle["proof"].split("\n\n", 1)
    _, index, *path = proof.split("\n")
    _, size, root = checkpoint = signed_lines(note, public_key)
    found = root_from(sha(b"\0" + head), int(index.split()[1]), int(size), map(b64, path))
    need(found == b64(root), "proof")
    last = [str(len(bundle["events"])), base64.b64encode(head).decode()]
    stated = ["a2a-eventstore/context-head/v1", *checkpoint, *last]
    need(signed_lines(bundle["head"], public_key) == stated, "head")
    return checkpoint


def verify_history(folder, public_key, kept=None):
    """Gives the owner, the subject, and the ids of the contexts."""

    def read(name):
        need((folder / name).is_file(), "missing")
        return (folder / name).read_bytes().decode("utf-8-sig").replace("\r\n", "\n")

    kind, *lines = signed_lines(read("statement.txt"), public_key)
    checkpoint = signed_lines(read("checkpoint.txt"), public_key)
    need([kind, *lines[:3]] == ["a2a-eventstore/history/v1", *checkpoint], "checkpoint")
    cosigned_time(read("checkpoint.txt"), public_key)
    owner, subject = (json.loads(line.split(" ", 1)[1]) for line in lines[3:5])
    digests = dict(line.split()[1:] for line in lines[5:-2])
    (_, count, contexts_hash), (_, index_hash) = map(str.split, lines[-2:])
    need(sha(text(read("index.txt"))) == b64(index_hash), "index")
    need(sha(text(read("contexts.jsonl"))) == b64(contexts_hash), "list")
    listed = list(map(json.loads, read("contexts.jsonl").splitlines()))
    need(len(listed) == int(count), "list")
    for *facts, file in listed:
        bundle = json.loads(read(file))
        need(verify_bundle(bundle, public_key) == checkpoint, "older")
        last, bodies = bundle["events"][-1], sum(e["body"] is not None for e in bundle["events"])
        found = [bundle["owner"], bundle["contextId"], last["sequence"], last["hash"], bodies]
        person = bundle.get("subject", bundle["owner"])
        if person is None:
            named = {
                bundle["owner"],
                *(e[k] for e in bundle["events"] for k in ("subject", "actor")),
            }
            need(found == facts and digests.get(bundle["owner"], "") not in named, "swapped")
            continue
        need(found == facts and digests.get(bundle["owner"]) == person, "swapped")
        need(owner in (None, bundle["names"][bundle["owner"]]["name"]), "name")
        need(subject in (None, bundle["names"][person]["name"]), "name")
    present = {file.name for file in folder.iterdir()}
    need(present <= OWN_FILES | {line[-1] for line in listed}, "added")
    if kept:
        (_, old, old_root), (_, new, new_root) = signed_lines(kept, public_key), checkpoint
        proofs = map(json.loads, read("consistency.jsonl").splitlines())
        paths = [list(map(b64, p["hashes"])) for p in proofs if p["oldSize"] == int(old)]
        roots = int(old), b64(old_root), int(new), b64(new_root)
        need(roots[:2] == roots[2:] or any(extends(*roots, path) for path in paths), "kept")
    return owner, subject, [line[1] for line in listed]
