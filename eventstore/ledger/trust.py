"""What an auditor brings to a verification: public keys, and the checkpoints that they kept."""

import os
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from datetime import UTC, datetime, timedelta
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

from eventstore.errors import InvalidInputError
from eventstore.ledger.local_files import read_note_file
from eventstore.ledger.signed_notes import Checkpoint, VerifierKey, normalize_saved, stated_time
from eventstore.model.formatting import when
from eventstore.model.limits import check_age

PublicKeys = str | os.PathLike[str] | Sequence[str | os.PathLike[str]] | None
"""Each is a key's text, or a file with one key to a line."""
Saved = str | bytes | os.PathLike[str]
"""A checkpoint's text, its file, or a folder of them."""

KEYS_FILE = "public-keys.txt"
TOLERANCE = timedelta(minutes=5)
"""For clocks that differ, and for commits that were under way when a checkpoint was signed."""

_ALWAYS = datetime.min.replace(tzinfo=UTC)
_NEVER = datetime.max.replace(tzinfo=UTC)


class KeyRing(NamedTuple):
    signers: list[VerifierKey]
    """The log's keys. Any one of them will do."""
    watchers: list[VerifierKey]

    @classmethod
    def of(cls, given: PublicKeys) -> "KeyRing":
        several = [given] if isinstance(given, str | os.PathLike) else given or ()
        keys = list(dict.fromkeys(key for one in several for key in _keys_in(one)))
        return cls([k for k in keys if not k.is_cosigner], [k for k in keys if k.is_cosigner])

    @classmethod
    def kept_in(cls, given: Saved | Sequence[Saved]) -> "KeyRing":
        """The keys that watchers were given, and their own, in those of these that are folders."""
        files = [Path(one, KEYS_FILE) for one in _several(given) if isinstance(one, os.PathLike)]
        return cls.of([file for file in files if file.exists()])

    def signer_of(self, note: str) -> VerifierKey | None:
        """Of a checkpoint."""
        checkpoint = Checkpoint.parse(note)
        return next((key for key in self.signers if checkpoint.is_from(key, note)), None)

    def signed_at(self, note: str) -> datetime | None:
        """By its signer's word. With no key to check that, it is taken as it stands."""
        if not self.signers:
            return stated_time(note, Checkpoint.parse(note).origin)
        return next(filter(None, (key.cosigned_at(note) for key in self.signers)), None)

    @property
    def wording(self) -> str:
        return "that key" if len(self.signers) == 1 else "any of those keys"


def _keys_in(given: str | os.PathLike[str]) -> list[VerifierKey]:
    if isinstance(given, str) and not os.path.exists(given):  # noqa: PTH110
        # A key has two plus signs at least, and a file's name seldom has.
        if given and given.count("+") < 2:
            raise InvalidInputError(
                f"The public key {given[:80]!r} is neither a file nor a verifier key "
                "(name+id+key), or has a typing mistake."
            )
        return list(map(VerifierKey.parse, given.split() or [""]))
    saved = read_note_file(Path(given))
    try:
        return list(map(VerifierKey.parse, normalize_saved(saved).split() or [""]))
    except InvalidInputError as error:
        raise InvalidInputError(f"{given}: {error}") from None


class Kept(NamedTuple):
    checkpoint: Checkpoint
    label: str
    folder: Path | None
    """That it came in. A folder goes on growing after an export."""
    is_authentic: bool
    problem: str | None
    signed_at: datetime | None
    seen_at: datetime | None
    """By a watcher's clock."""

    @property
    def complete_at(self) -> datetime | None:
        """It has every event that was recorded before then."""
        return min(filter(None, (self.signed_at, self.seen_at)), default=None)


def read_kept(given: Saved | Sequence[Saved], keys: KeyRing) -> list[Kept]:
    """The smallest first."""
    found = (kept for one in _several(given) for kept in _kept_in(one, keys))
    return sorted(found, key=lambda kept: kept.checkpoint.size)


def _several(given: Saved | Sequence[Saved]) -> Sequence[Saved]:
    return [given] if isinstance(given, str | bytes | os.PathLike) else given


def _kept_in(given: Saved, keys: KeyRing) -> Iterator[Kept]:
    if isinstance(given, str | bytes):
        yield _parse(given.encode(errors="replace") if isinstance(given, str) else given, keys)
    elif not (path := Path(given)).is_dir():
        yield _parse(read_note_file(path), keys, path)
    elif files := sorted(path.glob("*.checkpoint")):
        own = KeyRing.kept_in([path])
        keys = KeyRing(keys.signers or own.signers, keys.watchers or own.watchers)
        for file in files:
            kept = _parse(read_note_file(file), keys, file)._replace(folder=path)
            if own.watchers and not (kept.seen_at or kept.problem):
                kept = kept._replace(problem=f"{kept.label} lacks the watcher's cosignature.")
            yield kept
    else:
        raise InvalidInputError(f"The folder {path} has no checkpoint.")


def _parse(saved: bytes, keys: KeyRing, file: Path | None = None) -> Kept:
    try:
        note = normalize_saved(saved)
        checkpoint = Checkpoint.parse(note)
    except InvalidInputError as error:
        named = f"checkpoint {file}" if file else "checkpoint"
        raise InvalidInputError(f"The {named} cannot be read: {error}.") from None
    label = f"The checkpoint of {checkpoint.size:,} events" + (f" ({file.name})" if file else "")
    is_authentic = keys.signer_of(note) is not None
    is_refused = bool(keys.signers) and not is_authentic
    return Kept(
        checkpoint,
        label,
        folder=None,
        is_authentic=is_authentic,
        problem=f"{label} is not signed by {keys.wording}." if is_refused else None,
        signed_at=keys.signed_at(note),
        seen_at=next(filter(None, (key.cosigned_at(note) for key in keys.watchers)), None),
    )


class SignedTimes:
    """Between which times an event must have been recorded, by the checkpoints around it."""

    def __init__(self, kept: Iterable[Kept], tolerance: timedelta) -> None:
        """The smallest first."""
        sound = [one for one in kept if one.problem is None]
        self._tolerance = check_age("tolerance", tolerance)
        self._sizes = [one.checkpoint.size for one in sound]
        self._after = list(
            accumulate((k.complete_at or _ALWAYS for k in sound), max, initial=_ALWAYS)
        )
        seen = (one.seen_at or _NEVER for one in reversed(sound))
        self._before = list(accumulate(seen, min, initial=_NEVER))[::-1]
        self.latest = None if self._after[-1] == _ALWAYS else self._after[-1]

    def problem(self, position: int | None, recorded_at: datetime) -> str | None:
        """With no position, it is not sealed yet."""
        without_it = len(self._sizes) if position is None else bisect_right(self._sizes, position)
        if (after := self._after[without_it]) - recorded_at > self._tolerance:
            return (
                f"it is backdated: it is dated {when(recorded_at)}, and was not in the log at "
                f"{when(after)}"
            )
        if recorded_at - (before := self._before[without_it]) > self._tolerance:
            return f"it is dated {when(recorded_at)}, and was in the log already at {when(before)}"
        return None
