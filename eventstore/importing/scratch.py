"""What an import must remember, kept on disk: a file may have a million tasks."""

import json
import pickle
import sqlite3
import tempfile
from collections.abc import Iterator, MutableMapping
from contextlib import ExitStack, closing, contextmanager
from typing import IO, Any, TypeVar

from eventstore.errors import InvalidInputError

K = TypeVar("K", bound=str | None)
V = TypeVar("V")


class Scratch:
    """Makes files and tables that go when the import ends."""

    def __init__(self, stack: ExitStack) -> None:
        self._stack = stack

    def file(self) -> IO[str]:
        return self._stack.enter_context(tempfile.TemporaryFile("w+"))

    def table(self) -> MutableMapping[Any, Any]:
        # Without a name, SQLite makes a private file once its small cache is full.
        return _Table(self._stack.enter_context(closing(sqlite3.connect(""))))


@contextmanager
def scratch_for(name: str) -> Iterator[Scratch]:
    try:
        with ExitStack() as stack:
            yield Scratch(stack)
    except (OSError, sqlite3.OperationalError) as error:
        raise InvalidInputError(
            f"{name}: cannot read it, or write temporary files (TMPDIR says where): {error}."
        ) from None


class _Table(MutableMapping[K, V]):
    """A value is a copy: store it again after a change."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self._run = database.execute
        self._run("PRAGMA journal_mode = OFF")
        self._run("CREATE TABLE items (key TEXT PRIMARY KEY, value BLOB)")

    def __getitem__(self, key: K) -> V:
        for (value,) in self._run("SELECT value FROM items WHERE key = ?", [json.dumps(key)]):
            found: V = pickle.loads(value)
            return found
        raise KeyError(key)

    def __setitem__(self, key: K, value: V) -> None:
        self._run(
            "INSERT INTO items VALUES (:k, :v) ON CONFLICT (key) DO UPDATE SET value = :v",
            {"k": json.dumps(key), "v": pickle.dumps(value)},
        )

    def __delitem__(self, key: K) -> None:
        if not self._run("DELETE FROM items WHERE key = ?", [json.dumps(key)]).rowcount:
            raise KeyError(key)

    def __iter__(self) -> Iterator[K]:
        return (json.loads(key) for (key,) in self._run("SELECT key FROM items ORDER BY rowid"))

    def __len__(self) -> int:
        return int(self._run("SELECT count(*) FROM items").fetchone()[0])
