"""Verifying a whole history, with no database."""

import base64
import json
import os
import re
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime, timedelta
from pathlib import Path

from pydantic import TypeAdapter

from eventstore.errors import InvalidInputError, RecordDamagedError
from eventstore.ledger import history, merkle
from eventstore.ledger.bundle import Bundle
from eventstore.ledger.history import Listed, Statement, text_hash, whose
from eventstore.ledger.local_files import Readable, disk_errors, read_note_file, read_whole
from eventstore.ledger.report import ConsistencyProof, Findings, HistoryVerification
from eventstore.ledger.signed_notes import Checkpoint, Proof, normalize_saved
from eventstore.ledger.trust import (
    TOLERANCE,
    Kept,
    KeyRing,
    PublicKeys,
    Saved,
    SignedTimes,
    read_kept,
)
from eventstore.ledger.verify_bundle import read_verified
from eventstore.model.formatting import when
from eventstore.model.saved_text import saved_text
from eventstore.model.times import parse_timestamp
from eventstore.projections.rebuild import Progress

# File managers leave these.
_LITTER = (".DS_Store", "Thumbs.db", "desktop.ini", "__MACOSX")
_MOST_PROOF_BYTES = 64 * 1024 * 1024
_NOT_SPACE = re.compile(r"\S")
_APPLE_DOUBLE = b"\0\5\x16\7"
_LISTED = TypeAdapter(Listed)


def is_history(path: Path) -> bool:
    """Also one from which the statement was removed, so that it does not pass as mere bundles."""
    if path.is_dir():
        return any((path / name).exists() for name in history.OWN_FILES)
    return path.is_file() and zipfile.is_zipfile(path)


def verify_history(
    folder: str | os.PathLike[str],
    *,
    public_key: PublicKeys = None,
    checkpoints: Saved | Sequence[Saved] = (),
    owner: str | None = None,
    subject: str | None = None,
    tolerance: timedelta = TOLERANCE,
    progress: Progress | None = None,
) -> HistoryVerification:
    """Check that a folder from `export_history`, or a zip of it, is complete and unchanged.

    It must extend the `checkpoints`. With `owner` or `subject`, it must be their history.
    """
    keys = KeyRing.of(public_key)
    kept = read_kept(checkpoints, keys)
    keys = keys if keys.signers else KeyRing.kept_in(checkpoints)
    with _opened(Path(folder)) as root:
        verifier = _Verifier(root, keys, tolerance)
        statement = verifier.statement
        is_as_asked = owner in (None, statement.owner) and subject == statement.subject
        if (owner, subject) != (None, None) and not is_as_asked:
            verifier.report(
                f"It is the history of {whose(statement.owner, statement.subject)}, and not of "
                f"{whose(owner, subject)}."
            )
        proved = verifier.hold_to(kept)
        verifier.check_contexts(SignedTimes(proved, tolerance), progress)
    return HistoryVerification(
        **verifier.findings.verdict(is_signed=bool(keys.signers)),
        owner=statement.owner,
        subject=statement.subject,
        checkpoint_size=statement.checkpoint.size,
        checkpoint_at=verifier.signed_at,
        extends=proved[-1].checkpoint.size if proved else None,
        owners=len(statement.digests),
        contexts=statement.contexts,
        **verifier.totals,
    )


@contextmanager
def _opened(path: Path) -> Iterator[Readable]:
    if path.is_dir():
        with disk_errors(path):
            yield path
        return
    try:
        with disk_errors(path), zipfile.ZipFile(path) as archive:
            if len(set(names := archive.namelist())) < len(names):
                raise InvalidInputError(f"{path} has two files of one name.")
            root = zipfile.Path(archive)
            # A folder that someone has zipped is one level down.
            inside = [one for one in root.iterdir() if not _is_litter(one)]
            yield inside[0] if len(inside) == 1 and inside[0].is_dir() else root
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise InvalidInputError(
            f"{path} is no folder, and no zip that can be read: {error}."
        ) from None


def _is_litter(file: Readable) -> bool:
    if file.name.startswith("._") and file.is_file():
        with file.open("rb") as opened:
            return opened.read(len(_APPLE_DOUBLE)) == _APPLE_DOUBLE
    return file.name in _LITTER


class _Verifier:
    def __init__(self, root: Readable, keys: KeyRing, tolerance: timedelta) -> None:
        self._root = root
        self._keys = keys
        self._tolerance = tolerance
        self.findings = Findings()
        self.totals = {"events": 0, "files": 0, "redactions": 0}
        try:
            note = self._note(name := history.STATEMENT)
            self.statement = Statement.parse(note)
            checkpoint = self._note(name := history.CHECKPOINT)
            is_same = Checkpoint.parse(checkpoint) == self.statement.checkpoint
        except ValueError as error:
            raise InvalidInputError(
                f"Nothing shows that {root} is a whole history: {name} cannot be read: "
                f"{str(error).rstrip('.')}."
            ) from None
        signer = keys.signer_of(checkpoint)
        if keys.signers and not (signer and signer.has_signed(note)):
            self.report(f"The statement or its checkpoint is not signed by {keys.wording}.")
        if not is_same:
            self.report(f"{history.CHECKPOINT} is not the checkpoint of the statement.")
        self.signed_at: datetime | None = keys.signed_at(checkpoint)
        if self.signed_at is None and not self.findings.count:
            self.report(f"{history.CHECKPOINT} lacks its signer's time.")

    def report(self, message: str) -> None:
        self.findings.add(RecordDamagedError(message))

    def _note(self, name: str) -> str:
        if not (file := self._root / name).is_file():
            raise InvalidInputError("it is missing")
        return normalize_saved(read_note_file(file))

    def hold_to(self, kept: list[Kept]) -> list[Kept]:
        """Gives those that this history's log is shown to extend."""
        size = self.statement.checkpoint.size
        proofs = self._proofs()
        for one in kept:
            if one.problem:
                self.report(one.problem)
        sound = [one for one in kept if one.problem is None]
        earlier = [one for one in sound if one.checkpoint.size <= size]
        folders = {one.folder for one in earlier} - {None}
        # A folder goes on growing. Its newer checkpoints count if they are from before the export.
        for one in sound[len(earlier) :]:
            if one.folder not in folders or self._was_known_at_export(one):
                self.report(
                    f"The history is older than a checkpoint that you kept: its log has {size:,} "
                    f"events. {one.label} has more"
                    + (f", as of {when(one.complete_at)}." if one.complete_at else ".")
                )
                break
        # A watcher has proved that each of its checkpoints extends the one before.
        latest = {one.folder: one for one in earlier if one.folder and one.seen_at}
        before, unproved = self.findings.count, []
        for one in earlier:
            if one.checkpoint.size in proofs or one.checkpoint.size in (0, size):
                self._check_extends(one, proofs.get(one.checkpoint.size, []))
            elif not one.seen_at or latest.get(one.folder or Path(), one) is one:
                unproved.append(one)
        if unproved:
            others = f", nor have {len(unproved) - 1:,} earlier ones" if unproved[1:] else ""
            self.report(
                f"{unproved[-1].label} has no proof here{others}. Have the output of `eventstore "
                f"consistency {unproved[-1].checkpoint.size} {size}` added to "
                f"{history.CONSISTENCY}, and verify again."
            )
        return earlier if self.findings.count == before else []

    def _was_known_at_export(self, kept: Kept) -> bool:
        known_at = kept.seen_at or kept.signed_at
        return bool(known_at and self.signed_at and self.signed_at - known_at > self._tolerance)

    def _check_extends(self, kept: Kept, proof: list[bytes]) -> None:
        old, new = kept.checkpoint, self.statement.checkpoint
        if old.size in (0, new.size):
            is_extended = old.root == (new.root if old.size else merkle.root_of([]))
        else:
            is_extended = merkle.is_consistent(old.size, new.size, old.root, new.root, proof)
        if not is_extended:
            self.report(
                f"{kept.label} is not of this history's log: it was rewritten, or is another."
            )

    def _proofs(self) -> dict[int, list[bytes]]:
        file, found = self._root / history.CONSISTENCY, {}
        try:
            saved = read_whole(file, _MOST_PROOF_BYTES) if file.is_file() else b""
            text, at = saved_text(saved), 0
            while start := _NOT_SPACE.search(text, at):
                value, at = json.JSONDecoder().raw_decode(text, start.start())
                proof = ConsistencyProof.model_validate(value)
                if proof.new_size == self.statement.checkpoint.size:
                    found[proof.old_size] = list(map(base64.b64decode, proof.hashes))
        except (ValueError, RecursionError):
            self.report(f"{history.CONSISTENCY} has something other than proofs.")
        return found

    def check_contexts(self, times: SignedTimes, progress: Progress | None) -> None:
        self._is_as_signed(history.INDEX, self.statement.index_hash)
        if not self._is_as_signed(history.CONTEXTS, self.statement.contexts_hash):
            return
        others = {one.name for one in self._root.iterdir() if not _is_litter(one)}
        number = 0
        with (self._root / history.CONTEXTS).open("rb") as lines:
            for number, line in enumerate(lines, start=1):
                try:
                    listed = _LISTED.validate_python(json.loads(line))
                except (ValueError, RecursionError):
                    self.report(f"Line {number} of {history.CONTEXTS} names no context.")
                    continue
                if listed.file in others:
                    others.remove(listed.file)
                    self._check_context(listed, times)
                else:
                    self.report(f"Context {listed.context_id!r} is missing: no file {listed.file}.")
                if progress:
                    progress(number, self.statement.contexts)
        if number != self.statement.contexts:
            self.report(f"{history.CONTEXTS} does not have as many contexts as the statement says.")
        for name in sorted(others.difference(history.OWN_FILES)):
            self.report(f"The file {name!r} was added: the statement does not cover it.")

    def _is_as_signed(self, name: str, signed: bytes) -> bool:
        if not (file := self._root / name).is_file():
            self.report(f"{name} is missing.")
            return False
        with file.open("rb") as lines:
            if not (is_same := text_hash(lines) == signed):
                self.report(f"{name} is not the one that the statement was signed for.")
        return is_same

    def _check_context(self, listed: Listed, times: SignedTimes) -> None:
        try:
            bundle, found = read_verified(self._root / listed.file, self._keys)
        except InvalidInputError as error:
            self.report(str(error))
            return
        self.findings.add_all(found, f"In {listed.file}: ")
        self.totals["events"] += found.events
        self.totals["files"] += found.files
        self.totals["redactions"] += len(found.redactions)
        if found.ok and (problem := self._mismatch(listed, bundle) or _misdated(bundle, times)):
            self.report(f"In {listed.file}, for context {listed.context_id!r}: {problem}.")

    def _mismatch(self, listed: Listed, bundle: Bundle) -> str | None:
        """Why a bundle that is sound in itself is not the one that belongs here."""
        statement, last = self.statement, bundle.events[-1]
        if (bundle.owner, bundle.context_id) != (listed.owner, listed.context_id):
            return f"it was swapped for context {bundle.context_id!r}, or for another owner's"
        checkpoint = Checkpoint.parse(Proof.parse(bundle.proof).checkpoint)
        if (last.sequence, last.hash, checkpoint) != (*listed[2:4], statement.checkpoint):
            return "it is from an older export, or from another one"
        selection, wanted = bundle.selection(), statement.digests.get(bytes.fromhex(bundle.owner))
        person = bundle.owner if selection is None else (selection.subject or b"").hex()
        if not person and wanted and _is_in(bundle, wanted.hex()):
            return "it leaves out content of the statement's owner or subject"
        if person and wanted != bytes.fromhex(person):
            return "it is for another owner or subject"
        if sum(event.body is not None for event in bundle.events) != listed.payloads:
            return "it does not show all the content that was exported"
        if not person:
            # It is here for delegated work alone, which may be another owner's.
            return None
        named = (bundle.owner, statement.owner), (person, statement.subject)
        if any(name not in (None, bundle.names[digest].name) for digest, name in named):
            return "its names are not those of the statement"
        return None


def _is_in(bundle: Bundle, person: str) -> bool:
    return any(person in (bundle.owner, event.subject, event.actor) for event in bundle.events)


def _misdated(bundle: Bundle, times: SignedTimes) -> str | None:
    """Only the last event's position is proved."""
    recorded_at = parse_timestamp(bundle.events[-1].recorded_at)
    problem = times.problem(Proof.parse(bundle.proof).index, recorded_at)
    return problem and f"of its last event, {problem}"
