"""Named queries, kept in `*queries.sql` beside the code that runs them."""

import re
from collections.abc import Mapping
from importlib.resources import files
from typing import Self

from eventstore.postgres.forms import form_of

_HEADING = re.compile(r"^-- name: (\w+)(?:, of (owners?(?: \$\d)?))?$", re.MULTILINE)


class Query(bytes):
    """Its text for plain Postgres."""

    distributed: bytes
    owner: str | int | None
    """The parameter that says whose rows it reads, by name or by digest. NULL there is anyone's."""

    def __new__(
        cls, plain: bytes, distributed: bytes | None = None, owner: str | int | None = None
    ) -> Self:
        query = super().__new__(cls, plain)
        query.distributed, query.owner = distributed or plain, owner
        return query


def load_queries(package: str | None, shared: Mapping[str, Query] = {}) -> dict[str, Query]:
    """Split a package's `*queries.sql` at their `-- name: ...` lines.

    `{name}` in a query stands for an earlier one of that name, or for one of the `shared`.

    After the name, `of owner` says that it reads only the rows of the owner in the parameter
    `owner`, and `of owner $2` in the second. `of owners` is for a list of them. On a cluster, such
    a query runs once for each of their shards, whose owners are `owners_here`, and its rows are
    merged by their first column.
    """
    found = [file for file in files(package or "").iterdir() if file.name.endswith("queries.sql")]
    text = "".join(file.read_text(encoding="utf-8") for file in sorted(found, key=str))
    _, *pieces = _HEADING.split(text)
    queries = dict(shared)
    for name, whose, body in zip(pieces[::3], pieces[1::3], pieces[2::3], strict=True):
        forms = (_filled(body, queries, distributed=distributed) for distributed in (False, True))
        owner = whose and (int(whose[-1]) - 1 if "$" in whose else whose)
        queries[name] = Query(next(forms), next(forms), owner)
    return queries


def _filled(body: str, parts: Mapping[str, Query], *, distributed: bool) -> bytes:
    def part(used: re.Match[bytes]) -> bytes:
        query = parts[used[1].decode()]
        return query.distributed if distributed else query

    text = form_of(body, distributed=distributed)
    bare = re.sub(r"^\s*--.*\n", "", text, flags=re.MULTILINE).strip()
    return re.sub(rb"\{(\w+)\}", part, bare.encode())
