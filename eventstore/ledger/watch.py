"""A standing auditor: it follows a log's checkpoints from another machine, and keeps them."""

import base64
import os
import time
from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import TYPE_CHECKING, Any

from eventstore.errors import (
    InvalidInputError,
    LogSilentError,
    RecordDamagedError,
    UnauthorizedError,
)
from eventstore.ledger import merkle
from eventstore.ledger.keys import generate_key, read_checkpoint, read_key
from eventstore.ledger.local_files import atomic_write, disk_errors
from eventstore.ledger.report import ConsistencyProof
from eventstore.ledger.signed_notes import MAX_NOTE_BYTES, Checkpoint, normalize_saved
from eventstore.ledger.trust import KEYS_FILE, KeyRing, PublicKeys
from eventstore.logs import logger
from eventstore.model.formatting import span, when
from eventstore.model.limits import check_age

if TYPE_CHECKING:
    import httpx


EVERY = timedelta(minutes=5)
SILENCE = timedelta(hours=1)

_OWN_KEY = "watcher.key"
_REQUEST_SECONDS = 30


class _UnheardError(Exception):
    """This round brought nothing to keep."""


def watch(
    url: str,
    *,
    public_key: PublicKeys,
    keep: str | os.PathLike[str],
    token: str | None = None,
    key_file: str | os.PathLike[str] | None = None,
    every: timedelta | None = EVERY,
    silence: timedelta = SILENCE,
    on_kept: Callable[[Path], None] | None = None,
) -> None:
    """Fetch the checkpoints of `eventstore serve`, and keep each that extends the last.

    It blocks, and with `every=None` makes one round. A fork or a rollback raises
    `RecordDamagedError`, and no fresh checkpoint for `silence` raises `LogSilentError`.
    """
    # Few commands need it.
    import httpx

    if not check_age("silence", silence) > (every or timedelta(0)) or every == timedelta(0):
        raise InvalidInputError("The time between rounds must be over zero, and under the silence.")
    keys = KeyRing.of(public_key)
    if not keys.signers:
        raise InvalidInputError("Give the public key of the log.")
    if not (token or "").isascii() or not (token or "").isprintable():
        raise InvalidInputError("The token has characters that no token has.")
    headers = {"Authorization": f"Bearer {token.strip()}"} if token else {}
    with httpx.Client(base_url=_base_url(url), headers=headers, timeout=_REQUEST_SECONDS) as http:
        watcher = _Watcher(http, keys, _Folder(Path(keep), keys, key_file), silence)
        while True:
            try:
                file = watcher.round()
                if on_kept:
                    on_kept(file)
            except _UnheardError as error:
                if every is None or datetime.now(UTC) - watcher.heard_at >= silence:
                    since = f" since {when(watcher.heard_at)}" if every else ""
                    raise LogSilentError(f"SILENCE: no fresh checkpoint{since}. {error}") from None
                logger.warning("%s", error)
            if every is None:
                return
            time.sleep(every.total_seconds())


def _base_url(url: str) -> str:
    import httpx

    with suppress(httpx.InvalidURL):
        parsed = httpx.URL(url.strip())
        if parsed.scheme in ("http", "https") and parsed.host and (parsed.port or 0) < 2**16:
            path = parsed.path.rstrip("/").removesuffix("/checkpoint")
            path = path.removesuffix("/v1").removesuffix("/console")
            return str(parsed.copy_with(path=f"{path}/v1/", query=None, fragment=None))
    raise InvalidInputError(f"{url[:80]!r} is not an address like https://store.example.com.")


class _Folder:
    def __init__(self, path: Path, keys: KeyRing, key_file: str | os.PathLike[str] | None) -> None:
        self._path = path
        with disk_errors(path):
            path.mkdir(parents=True, exist_ok=True)
        if key_file is None and not (path / _OWN_KEY).exists():
            generate_key(path / _OWN_KEY, name=f"watcher/{os.urandom(6).hex()}")
        self._cosigner = read_key(Path(key_file or path / _OWN_KEY))
        if self._cosigner.verifier in keys.signers:
            raise InvalidInputError("That is the log's key. A watcher needs a key of its own.")
        known = KeyRing.kept_in(path)
        every_key = *known.signers, *keys.signers, *known.watchers, self._cosigner.verifier.cosigner
        with atomic_write(path / KEYS_FILE) as file:
            file.writelines(f"{key}\n" for key in dict.fromkeys(every_key))
        # By size first, since this machine's clock may have been set back.
        files = sorted(path.glob("*-*.checkpoint"), key=lambda f: (_size_in(f), f.name))
        self._latest = [file for file in files[-2:] if _size_in(file) == _size_in(files[-1])]
        self.note = read_checkpoint(files[-1]) if files else None

    def keep(self, note: str, now: datetime) -> Path:
        """Of a checkpoint that is seen again and again, the first and the last sighting stay."""
        size = Checkpoint.parse(note).size
        file = self._path / f"{now:%Y-%m-%dT%H%M%SZ}-{size}.checkpoint"
        with atomic_write(file) as opened:
            opened.write(self._cosigner.cosign(note, now))
        same = [one for one in self._latest if _size_in(one) == size and one != file]
        for needless in same[1:]:
            needless.unlink(missing_ok=True)
        self._latest, self.note = [*same[:1], file], note
        return file

    def keep_as_evidence(self, note: str, now: datetime) -> Path:
        file = self._path / f"{now:%Y-%m-%dT%H%M%SZ}.refused"
        with atomic_write(file) as opened:
            opened.write(note)
        return file


def _size_in(file: Path) -> int:
    return int(size) if (size := file.stem.rpartition("-")[2]).isdecimal() else -1


class _Watcher:
    def __init__(
        self, http: "httpx.Client", keys: KeyRing, folder: _Folder, silence: timedelta
    ) -> None:
        self._http = http
        self._keys = keys
        self._folder = folder
        self._silence = silence
        self.heard_at = datetime.now(UTC)

    def round(self) -> Path:
        status, body = self._get("checkpoint")
        if status == 404:
            raise InvalidInputError("No checkpoint is at that address. It takes `serve --key`.")
        try:
            checkpoint = Checkpoint.parse(note := normalize_saved(body))
        except InvalidInputError:
            raise _UnheardError(f"The server answered {status}, with no checkpoint.") from None
        now, signed_at = datetime.now(UTC), self._keys.signed_at(note)
        if alarm := self._alarm(checkpoint, note, signed_at):
            evidence = self._folder.keep_as_evidence(note, now)
            raise RecordDamagedError(f"{alarm} The checkpoint that it gave is in {evidence}.")
        if signed_at is None and self._folder.note and self._keys.signed_at(self._folder.note):
            raise _UnheardError("The server's checkpoint has no signed time, and earlier ones had.")
        self.heard_at = min(signed_at or now, now)
        if (age := now - self.heard_at) >= self._silence:
            raise _UnheardError(f"The server's checkpoint was signed {span(age)} ago.")
        return self._folder.keep(note, now)

    def _alarm(self, new: Checkpoint, note: str, signed_at: datetime | None) -> str | None:
        if self._keys.signer_of(note) is None:
            return (
                f"UNKNOWN KEY: the checkpoint is not signed by {self._keys.wording}. If the log's "
                "key was rotated, get the new public key from its owner, and give both."
            )
        last = Checkpoint.parse(self._folder.note) if self._folder.note else new
        if new.size < last.size:
            last_at = self._keys.signed_at(self._folder.note or "")
            if signed_at and last_at and signed_at <= last_at and self._extends(new, last):
                raise _UnheardError("A replica gave an earlier checkpoint of the same log.")
            return f"ROLLBACK: the log had {last.size:,} events, and now has {new.size:,}."
        if (is_extended := self._extends(last, new)) is None:
            return f"ROLLBACK: the server no longer has the {new.size:,} events that were signed."
        if not is_extended:
            return f"FORK: the log no longer begins with the {last.size:,} events that you kept."
        return None

    def _extends(self, old: Checkpoint, new: Checkpoint) -> bool | None:
        """None if the server does not have that many events. So it is asked even if none is new."""
        if not old.size:
            return True
        status, body = self._get("consistency", oldSize=old.size, newSize=new.size)
        if status == 400 or b'"record-damaged"' in body:
            return None
        try:
            proof = list(map(base64.b64decode, ConsistencyProof.model_validate_json(body).hashes))
        except ValueError:
            raise _UnheardError(f"The server answered {status}, with no proof.") from None
        return merkle.is_consistent(old.size, new.size, old.root, new.root, proof)

    def _get(self, path: str, **parameters: Any) -> tuple[int, bytes]:
        """Whoever runs the server must not be able to keep the watcher waiting."""
        import httpx

        body, deadline = b"", time.monotonic() + _REQUEST_SECONDS
        try:
            with self._http.stream("GET", path, params=parameters) as response:
                for piece in response.iter_bytes():
                    body += piece
                    if len(body) > MAX_NOTE_BYTES or time.monotonic() > deadline:
                        raise _UnheardError("The server's answer did not end.")
        except httpx.HTTPError as error:
            raise _UnheardError(
                f"Cannot reach the server: {error or type(error).__name__}."
            ) from None
        if response.status_code in (401, 403):
            raise UnauthorizedError(
                "The server wants an auditor's token that is still valid. Give it with --token, "
                "or in EVENTSTORE_TOKEN."
            )
        return response.status_code, body
