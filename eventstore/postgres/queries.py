"""Named queries, kept in a `queries.sql` beside the code that runs them."""

import re
from collections.abc import Mapping
from importlib.resources import files


def load_queries(package: str | None, shared: Mapping[str, bytes] = {}) -> dict[str, bytes]:
    """Split a package's `queries.sql` at its `-- name: ...` lines.

    `{name}` in a query stands for an earlier one of that name, or for one of the `shared`.
    """
    text = files(package or "").joinpath("queries.sql").read_text(encoding="utf-8")
    _, *pieces = re.split(r"^-- name: (\w+)$", text, flags=re.MULTILINE)
    queries = {name: query.decode() for name, query in shared.items()}
    for name, query in zip(pieces[::2], pieces[1::2], strict=True):
        bare = re.sub(r"^\s*--.*\n", "", query, flags=re.MULTILINE).strip()
        queries[name] = re.sub(r"\{(\w+)\}", lambda used: queries[used[1]], bare)
    return {name: query.encode() for name, query in queries.items()}
