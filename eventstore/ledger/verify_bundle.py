"""Verifying a bundle, with no database."""

import base64
import hashlib
import json
import os
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from eventstore.errors import InvalidInputError, RecordDamagedError
from eventstore.ledger import checks, merkle
from eventstore.ledger.bundle import (
    DELEGATED_KIND,
    EXCERPT_KIND,
    MAX_BUNDLE_BYTES,
    Bundle,
    BundledEvent,
    DelegatedExcerpt,
    Excerpt,
    Selection,
    head_statement,
    names_shown,
)
from eventstore.ledger.checks import BadEventError, Name
from eventstore.ledger.local_files import Readable, read_whole
from eventstore.ledger.report import Findings, Verification, redaction_seen
from eventstore.ledger.signed_notes import Checkpoint, Proof, split_note
from eventstore.ledger.subjects import Share, names_them
from eventstore.ledger.trust import KeyRing, PublicKeys
from eventstore.model.chain import Envelope
from eventstore.model.coverage import Coverage, RedactionClaim
from eventstore.model.events import EventType
from eventstore.model.saved_text import saved_text

_EXCERPTS: dict[str, type[Bundle]] = {EXCERPT_KIND: Excerpt, DELEGATED_KIND: DelegatedExcerpt}


def verify_bundle(file: str | os.PathLike[str], *, public_key: PublicKeys = None) -> Verification:
    """Check a bundle. Without the signer's public key, that shows only that it fits together."""
    return read_verified(file, KeyRing.of(public_key))[1]


def read_verified(
    file: str | os.PathLike[str] | Readable,
    keys: KeyRing,
    file_hashes: dict[str, str] | None = None,
) -> tuple[Bundle, Verification]:
    """`file_hashes` stands for files that are yet to be added, and will be checked then."""
    try:
        bundle = _read(file if isinstance(file, zipfile.Path) else Path(file))
        owner = bytes.fromhex(bundle.owner)
        events = [event.envelope(owner, bundle.context_id) for event in bundle.events]
        proof = Proof.parse(bundle.proof)
        checkpoint = Checkpoint.parse(proof.checkpoint)
        stated, _ = split_note(bundle.head)
    except ValidationError as error:
        first = error.errors(include_input=False)[0]
        place = ".".join(map(str, first["loc"]))[:200] or "the document"
        raise InvalidInputError(f"{file} is not a bundle: {place}: {first['msg']}.") from None
    except (ValueError, RecursionError) as error:
        raise InvalidInputError(
            f"Cannot read the bundle {file}: {str(error).rstrip('.')}."
        ) from None

    names = {
        bytes.fromhex(digest): Name(bytes.fromhex(name.salt) if name.salt else None, name.name)
        for digest, name in bundle.names.items()
    }
    owner_name = names[owner].name if owner in names else None
    hashes = {file_id: _sha256(content) for file_id, content in bundle.files.items()}
    hashes |= file_hashes or {}
    subject, delegated = (selection := bundle.selection()) or Selection()
    shown: dict[str, Any] = {"subject": names[subject].name} if subject in names else {}
    shown |= {"delegated": list(delegated)} if delegated else {}
    found = Findings()
    for problem in _event_problems(bundle, events, names, hashes, selection):
        found.add(problem, owner_name)
    head = bytes.fromhex(bundle.events[-1].hash)
    leaf, signer = merkle.leaf_hash(head), keys.signer_of(proof.checkpoint)
    if not merkle.is_included(leaf, proof.index, checkpoint.size, proof.path, checkpoint.root):
        found.add(
            RecordDamagedError("The bundle's last event is not the one that its proof is for.")
        )
    elif stated != head_statement(checkpoint, len(events), head):
        found.add(
            RecordDamagedError(
                "The signer's statement does not say that the bundle's last event was the "
                "context's last at this checkpoint. Later events may have been left out."
            )
        )
    if keys.signers and not (signer and signer.has_signed(bundle.head)):
        found.add(RecordDamagedError(f"The bundle is not signed by {keys.wording}."))
    return bundle, Verification(
        **found.verdict(is_signed=signer is not None),
        checkpoint_at=keys.signed_at(proof.checkpoint),
        **shown,
        events=len(events),
        files=len(hashes),
        checkpoint_size=checkpoint.size,
        redactions=[
            redaction_seen(
                event,
                given.body,
                owner_name or "",
                names[event.actor].name if event.actor in names else "",
                None,
            )
            for event, given in zip(events, bundle.events, strict=True)
            if not found.count and event.type == EventType.REDACTION and given.body is not None
        ],
    )


def _read(file: Readable) -> Bundle:
    found = json.loads(
        saved_text(read_whole(file, MAX_BUNDLE_BYTES)), object_pairs_hook=_each_key_once
    )
    kind = str(found.get("kind")) if isinstance(found, dict) else ""
    return _EXCERPTS.get(kind, Bundle).model_validate(found)


def _each_key_once(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found = dict(pairs)
    if len(found) != len(pairs):
        raise ValueError("an object has a key twice, so readers could disagree on what it says")
    return found


def _event_problems(
    bundle: Bundle,
    events: list[Envelope],
    names: dict[bytes, Name],
    hashes: dict[str, str | None],
    selection: Selection | None,
) -> Iterator[RecordDamagedError]:
    """An event is reported once, with the first thing that is wrong with it."""
    broken = {error.envelope: error for error in _chain_problems(bundle, events)}
    yield from broken.values()
    coverage = Coverage(
        RedactionClaim(event.sequence, event.task_id, event.links)
        for event in events
        if event.type == EventType.REDACTION and event not in broken
    )
    subject, delegated = selection or Selection()
    theirs = (e.task_id for e in events if e.task_id and names_them(e, subject))
    share = selection and Share(subject, theirs, delegated)
    unused, is_sound = {*names, *hashes} - {events[0].owner}, not broken
    for event, given in zip(events, bundle.events, strict=True):
        if event in broken:
            continue
        if not share or share.includes(event.task_id, event, given.body):
            shown = list(names_shown(event, selection))
            problem = _guarded(_content_problem, event, given, shown, names, hashes, coverage)
            if not problem:
                unused -= {digest for _, digest in shown}
                unused -= {file["id"] for file in checks.files_in(event, given.body)}
        elif (given.salt, given.body) != (None, None):
            problem = "it is not the subject's, and its content is shown"
        else:
            continue
        if problem:
            is_sound = False
            yield BadEventError(event, None, problem)
    linked = {e.task_id for e in events if "delegatedFrom" in (e.links or "")}
    if not linked.issuperset(delegated):
        yield RecordDamagedError("The excerpt lists a task that names no parent.")
    elif subject and subject not in names:
        yield RecordDamagedError("None of the excerpt's events is its subject's.")
    elif unused and is_sound:
        yield RecordDamagedError("The bundle has a name or a file that none of its events uses.")


def _chain_problems(bundle: Bundle, events: list[Envelope]) -> Iterator[BadEventError]:
    previous, previous_time, expected = bytes.fromhex(bundle.log_id), None, 1
    latest: dict[str | None, Envelope] = {}
    for event, given in zip(events, bundle.events, strict=True):
        stored = bytes.fromhex(given.hash)
        before = previous if event.sequence == expected else None
        problem = _guarded(checks.envelope_problem, event, before, stored)
        state_before = None
        if event.version is not None:
            last, latest[event.task_id] = latest.get(event.task_id), event
            if last is not None and last.version != event.version - 1:
                problem = problem or "its version does not follow its task's last"
            state_before = last.state if last else None
        if problem := problem or checks.order_problem(event, previous_time, state_before):
            yield BadEventError(event, None, problem)
        previous, previous_time, expected = stored, event.recorded_at, event.sequence + 1


def _content_problem(
    event: Envelope,
    given: BundledEvent,
    shown: list[tuple[str, bytes]],
    names: dict[bytes, Name],
    hashes: dict[str, str | None],
    coverage: Coverage,
) -> str | None:
    for what, digest in shown:
        if not checks.is_true_name(digest, names.get(digest)):
            return f"the name of its {what} is missing or was changed"
        if names[digest].salt is None and not coverage.of_name(event, digest):
            return f"the name of its {what} was erased, and no redaction says so"
    if claim := coverage.of_payload(event):
        return None if given.body is None else checks.payload_restored(claim)
    if given.body is None:
        return checks.PAYLOAD_MISSING
    if problem := checks.payload_problem(event, bytes.fromhex(given.salt or ""), given.body):
        return problem
    for file in checks.files_in(event, given.body):
        if hashes.get(file["id"]) != file["sha256"]:
            return f"its file {file['id']} is missing or does not have the bytes that were stored"
    return None


def _guarded(check: Any, *arguments: Any) -> str | None:
    try:
        problem: str | None = check(*arguments)
    except UnicodeEncodeError:
        return "it has a lone surrogate, which no event can have"
    return problem


def _sha256(content: str) -> str | None:
    try:
        return hashlib.sha256(base64.b64decode(content, validate=True)).hexdigest()
    except ValueError:
        return None
