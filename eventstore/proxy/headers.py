"""The headers that cross the proxy, besides credentials.

No other may go upstream: the agent could tell two callers apart by it, who are one owner here.
"""

import hashlib
import math
import re
import time
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from email.utils import parsedate_to_datetime
from typing import Self

from eventstore.errors import InvalidInputError
from eventstore.model.document import from_text, to_bytes

Headers = Mapping[str, str]

EXTENSIONS = ("a2a-extensions", "x-a2a-extensions")
"""0.3 has the second."""
_PASSED = {"traceparent", "tracestate", "baggage", "accept-language", "user-agent"}
_PASSED |= {"x-request-id", "x-correlation-id"}
_ANSWERED = {"retry-after", "www-authenticate", "x-request-id", *EXTENSIONS}
# These would steer the call, or change with each one.
_NO_CREDENTIALS = {"host", "connection", "content-length", "content-type", "transfer-encoding"}
_NO_CREDENTIALS |= {"accept", "accept-encoding", "a2a-version", *EXTENSIONS, *_PASSED}
_AFFINITY = re.compile(r"session-?id|affinity|sticky|instance-id|replica|routing-key|shard")
# Any other cookie may be that of a login.
_BALANCERS_COOKIE = re.compile(
    r"(?i)affinity|sticky|replica|^(aws[ae]lb|gci?lb|gaesa|__cflb|bigipserver|nsc_|ingresscookie)"
    r"|^(route(id)?|server(id)?|srv(_id|name)?|lb)$"
)
_LIFETIME = re.compile(r"(?i);\s*max-age=([^;]*)"), re.compile(r"(?i);\s*expires=([^;]*)")
_RATE_LIMIT = re.compile(r"(x-)?ratelimit")
_PRINTABLE = re.compile(r"[ -~]+")
_MOST_AFFINITY_BYTES = 16 * 1024


def check_header_name(name: str) -> str:
    name = name.strip().removesuffix(":").lower()
    if not re.fullmatch(r"[a-z0-9_-]+", name) or name in _NO_CREDENTIALS:
        raise InvalidInputError(
            f"{name!r} is not the name of a header that can tell callers apart."
        )
    return name


def passed_headers(given: Headers) -> dict[str, str]:
    """Those of a client's message that go on with it."""
    return {name: value for name, value in _plain(given.items()) if name in _PASSED}


def naming_extensions(extensions: Iterable[str]) -> dict[str, str]:
    return dict(_plain([(EXTENSIONS[0], ", ".join(sorted(extensions)))]))


def answer_headers(given: Headers) -> dict[str, str]:
    """Those of the upstream's answer that go on to the client."""
    passed = {
        name: value
        for name, value in _plain(given.items())
        if name in _ANSWERED or _RATE_LIMIT.match(name) or _AFFINITY.search(name)
    }
    active = passed.get(EXTENSIONS[0]) or passed.get(EXTENSIONS[1])
    return passed | dict.fromkeys(EXTENSIONS, active) if active else passed


def seconds_until(text: str) -> float | None:
    """Of a number of seconds or a date, as `Retry-After` and a cookie have them."""
    with suppress(ValueError, OverflowError):
        if re.fullmatch(r"-?\d+", text := text.strip()):
            return float(text[:12])
        return parsedate_to_datetime(text).timestamp() - time.time()
    return None


def without_secrets(text: str, headers: Headers) -> str:
    for name, value in headers.items():
        if name not in _NO_CREDENTIALS:
            # Also a token without its scheme, and a cookie's value without its name.
            pieces = value.replace(";", " ").split()
            pieces += [piece.partition("=")[2] for piece in pieces]
            for secret in [
                *[value] * (len(value) > 3),
                *(piece for piece in pieces if len(piece) > 6),
            ]:
                text = text.replace(secret, "[credential]")
    return text


@dataclass(frozen=True)
class Affinity:
    """What takes a call to the replica of the agent that has its task."""

    headers: dict[str, str] = field(default_factory=dict)
    cookies: dict[str, str] = field(default_factory=dict)
    expiries: dict[str, float] = field(default_factory=dict)
    sender: str = ""
    """A digest of the subject whose message the cookies answered."""

    @classmethod
    def loaded(cls, stored: bytes | None) -> Self:
        return cls(**from_text(stored)) if stored else cls()

    def __bytes__(self) -> bytes:
        return to_bytes(vars(self))

    def __bool__(self) -> bool:
        return bool(self.headers or self.cookies)

    def for_message_of(self, subject: str) -> "Affinity":
        """Without the cookies that have expired, or could be another subject's login."""
        sender = hashlib.sha256(subject.encode()).hexdigest()
        cookies = {
            name: value
            for name, value in self.cookies.items()
            if self.expiries.get(name, math.inf) > time.time()
            and (sender == self.sender or _BALANCERS_COOKIE.search(name))
        }
        return replace(self, cookies=cookies, sender=sender)

    def after(
        self, given: Iterable[tuple[str, str]], credentials: Headers, *, is_answer: bool
    ) -> "Affinity":
        """With what a client's message or the upstream's answer says. A credential is left out."""
        headers, cookies, expiries = dict(self.headers), dict(self.cookies), dict(self.expiries)
        for name, value in _plain(given):
            if name == "set-cookie" and is_answer:
                cookie, _, content = value.partition(";")[0].strip().partition("=")
                cookies[cookie], expiries[cookie] = content, _expiry(value)
            elif _AFFINITY.search(name) and name not in credentials:
                headers[name] = value
        own = _cookie_names(credentials)
        cookies = {name: value for name, value in cookies.items() if value and name not in own}
        expiries = {name: at for name, at in expiries.items() if name in cookies and at < math.inf}
        later = Affinity(headers, cookies, expiries, self.sender)
        return later if len(bytes(later)) <= _MOST_AFFINITY_BYTES else self

    def beside(self, credentials: Headers) -> dict[str, str]:
        own = _cookie_names(credentials)
        cookies = [f"{name}={value}" for name, value in self.cookies.items() if name not in own]
        jar = "; ".join(filter(None, [credentials.get("cookie"), *cookies]))
        return {**self.headers, **credentials, **({"cookie": jar} if jar else {})}


def _expiry(cookie: str) -> float:
    given = next((found[1] for pattern in _LIFETIME if (found := pattern.search(cookie))), "")
    return math.inf if (seconds := seconds_until(given)) is None else time.time() + seconds


def _cookie_names(credentials: Headers) -> set[str]:
    return {pair.partition("=")[0].strip() for pair in credentials.get("cookie", "").split(";")}


def _plain(headers: Iterable[tuple[str, str]]) -> list[tuple[str, str]]:
    return [(name.lower(), value) for name, value in headers if _PRINTABLE.fullmatch(value)]
