"""Verifying a bundle, with no database."""

import base64
import hashlib
import json
import os
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from eventstore.errors import InvalidInputError, RecordDamagedError
from eventstore.ledger import checks, merkle
from eventstore.ledger.bundle import MAX_BUNDLE_BYTES, Bundle, BundledEvent, head_statement
from eventstore.ledger.checks import BadEventError, Coverage, Name, RedactionClaim
from eventstore.ledger.local_files import disk_errors
from eventstore.ledger.report import Verification, problem_of, redaction_seen
from eventstore.ledger.signed_notes import Checkpoint, Proof, VerifierKey, split_note
from eventstore.model.chain import Envelope
from eventstore.model.events import EventType


def verify_bundle(file: str | os.PathLike[str], *, public_key: str | None = None) -> Verification:
    """Check a bundle. Without the signer's public key, that shows only that it fits together."""
    return read_verified(file, public_key)[1]


def read_verified(
    file: str | os.PathLike[str], public_key: str | None, file_hashes: dict[str, str] | None = None
) -> tuple[Bundle, Verification]:
    """`file_hashes` stands for files that are yet to be added, and will be checked then."""
    key = VerifierKey.parse(public_key) if public_key is not None else None
    try:
        bundle = _read(Path(file))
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
    problem = None
    try:
        head = _check_events(bundle, events, names, hashes)
        if not merkle.is_included(
            merkle.leaf_hash(head), proof.index, checkpoint.size, proof.path, checkpoint.root
        ):
            raise RecordDamagedError(
                "The bundle's last event is not the one that its proof is for."
            )
        if stated != head_statement(checkpoint, len(events), head):
            raise RecordDamagedError(
                "The signer's statement does not say that the bundle's last event was the "
                "context's last at this checkpoint. Later events may have been left out."
            )
        if key and not (checkpoint.is_from(key, proof.checkpoint) and key.has_signed(bundle.head)):
            raise RecordDamagedError("The bundle is not signed by that key.")
    except RecordDamagedError as error:
        problem = problem_of(error, owner_name)
    return bundle, Verification(
        ok=problem is None,
        problem=problem,
        authentic=problem is None and key is not None,
        events=len(events),
        files=len(hashes),
        checkpoint_size=checkpoint.size,
        redactions=[
            redaction_seen(
                event,
                given.body,
                owner_name or "",
                names[event.actor].name if event.actor else "",
                None,
            )
            for event, given in zip(events, bundle.events, strict=True)
            if problem is None and event.type == EventType.REDACTION
        ],
    )


def _read(file: Path) -> Bundle:
    with disk_errors(file), file.open("rb") as opened:
        if os.fstat(opened.fileno()).st_size > MAX_BUNDLE_BYTES:
            raise InvalidInputError(f"it is over the limit of {MAX_BUNDLE_BYTES:,} bytes")
        saved = opened.read(MAX_BUNDLE_BYTES if not file.is_file() else -1)
    return Bundle.model_validate(json.loads(saved, object_pairs_hook=_each_key_once))


def _each_key_once(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found = dict(pairs)
    if len(found) != len(pairs):
        raise ValueError("an object has a key twice, so readers could disagree on what it says")
    return found


def _check_events(
    bundle: Bundle, events: list[Envelope], names: dict[bytes, Name], hashes: dict[str, str | None]
) -> bytes:
    """Gives the hash of the last."""
    previous, previous_time = bytes.fromhex(bundle.log_id), None
    latest: dict[str | None, Envelope] = {}
    for number, (event, given) in enumerate(zip(events, bundle.events, strict=True), start=1):
        stored = bytes.fromhex(given.hash)
        before = previous if event.sequence == number else None
        problem = _guarded(checks.envelope_problem, event, before, stored)
        state_before = None
        if event.version is not None:
            last, latest[event.task_id] = latest.get(event.task_id), event
            if last is not None and last.version != event.version - 1:
                problem = problem or "its version does not follow its task's last"
            state_before = last.state if last else None
        if problem := problem or checks.order_problem(event, previous_time, state_before):
            raise BadEventError(event, None, problem)
        previous, previous_time = stored, event.recorded_at

    coverage = Coverage(
        RedactionClaim(event.sequence, event.task_id, event.links)
        for event in events
        if event.type == EventType.REDACTION
    )
    unused = {*names, *hashes}
    for event, given in zip(events, bundle.events, strict=True):
        if problem := _guarded(_content_problem, event, given, names, hashes, coverage):
            raise BadEventError(event, None, problem)
        unused -= {digest for _, digest in checks.names_in(event)}
        unused -= {file["id"] for file in checks.files_in(event, given.body)}
    if unused:
        raise RecordDamagedError("The bundle has a name or a file that none of its events uses.")
    return previous


def _content_problem(
    event: Envelope,
    given: BundledEvent,
    names: dict[bytes, Name],
    hashes: dict[str, str | None],
    coverage: Coverage,
) -> str | None:
    for what, digest in checks.names_in(event):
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
