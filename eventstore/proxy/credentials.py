"""The credentials with which the proxy looks at a task, or cancels it, when no caller is there.

They are in memory only. A message never goes with any but those of its own sender.
"""

import re
import time
from pathlib import Path
from typing import NamedTuple

from cachetools import TTLCache

from eventstore.errors import InvalidInputError
from eventstore.logs import logger
from eventstore.model.saved_text import saved_text
from eventstore.proxy.headers import Headers, check_header_name
from eventstore.proxy.identities import Caller

MOST_CALLERS = 50_000
_REMEMBERED_SECONDS = 3600
_HEADER = re.compile(r"([\w-]+):\s+(.+)")


class Credential(NamedTuple):
    headers: Headers
    is_subjects: bool
    """Whether it is of the task's own subject. To any other, the agent may deny having the task."""


class ServiceCredential:
    """The proxy's own. A file is read again for each use, since tokens rotate."""

    def __init__(self, text: str | None, file: Path | None) -> None:
        self._file = file
        self._headers = _read(file) if file else text and _parse(text)

    def headers(self) -> Headers | None:
        try:
            self._headers = _read(self._file) if self._file else self._headers
        except InvalidInputError as error:
            logger.warning("%s The proxy goes on with the one that it had.", error)
        return self._headers or None


class Credentials:
    def __init__(self, service: ServiceCredential, owner_header: str | None) -> None:
        self._service = service
        self._owner_header = owner_header
        self._latest: TTLCache[tuple[str, str], Caller] = TTLCache(
            MOST_CALLERS, _REMEMBERED_SECONDS
        )
        self.needs_none = False
        """Whether the upstream takes calls without credentials."""

    def remember(self, caller: Caller) -> None:
        self._latest[caller.owner, caller.subject] = caller

    def for_task(self, owner: str, subject: str, last: Caller | None) -> list[Credential]:
        """In the order in which to try them. `last` is who last called about the task."""
        callers = [self._latest.get((owner, subject))]
        callers += [self._latest.get((owner, last.subject)), last] if last else []
        found: list[Credential] = []
        for caller in callers:
            if caller and caller.expires_at > time.time():
                one = Credential(caller.credentials, caller.subject == subject)
                found += [] if one in found else [one]
        named = {self._owner_header: owner} if self._owner_header else {}
        if not found and (self.needs_none or not owner):
            found.append(Credential(named, not owner))
        if service := self._service.headers():
            found.append(Credential({**service, **named}, False))
        return found


def _read(file: Path) -> Headers:
    try:
        return _parse(saved_text(file.read_bytes(), "replace"))
    except OSError as error:
        raise InvalidInputError(f"{file} cannot be read: {error.strerror}.") from None


def _parse(text: str) -> Headers:
    """A token, the value of an Authorization header, or headers with their names."""
    lines = [line.strip() for line in text.splitlines() if line.strip()]
    headers = [_HEADER.fullmatch(line) for line in lines]
    if not lines or not all(line.isascii() and line.isprintable() for line in lines):
        raise InvalidInputError("The service credential is empty, or is not printable ASCII.")
    if all(headers):
        return {check_header_name(found[1]): found[2] for found in headers if found}
    if lines[1:]:
        raise InvalidInputError(
            "The service credential has several lines. Write each as a header: `Name: value`."
        )
    return {"authorization": lines[0] if " " in lines[0] else f"Bearer {lines[0]}"}
