"""Which version of the protocol a call is in, and by which binding."""

from collections.abc import Mapping
from typing import NamedTuple

from a2a.server.context import ServerCallContext

VERSIONS = ("1.0", "0.3")


class Dialect(NamedTuple):
    is_rpc: bool
    is_0_3: bool


def version_named(headers: Mapping[str, str]) -> str:
    """Without its patch number. A call over HTTP that names none is of 0.3."""
    major, minor, *_ = f"{headers.get('a2a-version', '').strip() or '0.3'}.0".split(".")
    return "0.3" if major == "0" else f"{major}.{minor}"


def speaks_0_3(context: ServerCallContext) -> bool:
    """A caller in this process, or by gRPC, has no Host header."""
    headers = context.state.get("headers") or {}
    return "host" in headers and version_named(headers) == "0.3"
