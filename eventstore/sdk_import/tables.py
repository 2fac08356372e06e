"""Reading the tables of the SDK's own database stores, and never writing to them."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import sqlalchemy as sa
from a2a.compat.v0_3.model_conversions import compat_task_model_to_core
from a2a.server.models import TaskModel
from a2a.types import a2a_pb2 as pb
from google.protobuf.json_format import ParseDict

from eventstore.errors import InvalidInputError
from eventstore.postgres.urls import libpq_url

_PAGE = 100
_COLUMNS = {"id", "context_id", "status", "artifacts", "history", "metadata"}


@dataclass(frozen=True)
class SourceTask:
    row: dict[str, Any]
    events: list[tuple[int, bytes]]
    """The event log's sequence numbers and serialized stream responses."""

    @property
    def owner(self) -> str:
        return self.row.get("owner") or ""

    def task(self) -> pb.Task:
        row = self.row
        if row.get("protocol_version") != "1.0":
            fields = {name: row[name] for name in _COLUMNS - {"metadata"}}
            return compat_task_model_to_core(TaskModel(**fields, task_metadata=row["metadata"]))
        stored = {name: row[name] for name in _COLUMNS if row[name]}
        return ParseDict(stored, pb.Task(), ignore_unknown_fields=True)


class SdkTables:
    def __init__(self, connection: sa.Connection, table: str, event_table: str | None) -> None:
        self._connection = connection
        tasks = self._reflect(table)
        if tasks is None or not set(tasks.c.keys()) >= _COLUMNS:
            raise InvalidInputError(
                f"The source has no table {table!r} with the SDK's task columns. "
                "Name the right one with --table."
            )
        self._tasks = tasks
        self._events = self._reflect(event_table or "task_events")
        if event_table is not None and self._events is None:
            raise InvalidInputError(f"The source has no table {event_table!r}.")

    def count(self) -> int:
        return self._connection.scalar(sa.select(sa.func.count()).select_from(self._tasks)) or 0

    def pages(self) -> Iterator[list[SourceTask]]:
        """Context by context, and in each the tasks in the order in which they began, if known."""
        tasks, events = self._tasks, self._events
        order: list[Any] = [tasks.c.context_id]
        if events is not None:
            first = sa.select(sa.func.min(events.c.seq)).where(events.c.task_id == tasks.c.id)
            order.append(sa.func.coalesce(first.scalar_subquery(), 0))
        order += [tasks.c[name] for name in ("last_updated", "id") if name in tasks.c]
        ids = self._connection.execute(
            sa.select(tasks.c.id).order_by(*order).execution_options(yield_per=_PAGE)
        )
        for page in ids.scalars().partitions():
            rows = self._connection.execute(sa.select(tasks).where(tasks.c.id.in_(page))).mappings()
            found = {row["id"]: SourceTask(dict(row), []) for row in rows}
            if events is not None:
                logged = sa.select(events).where(events.c.task_id.in_(page)).order_by(events.c.seq)
                for event in self._connection.execute(logged):
                    source = found.get(event.task_id)
                    if source and source.owner == (event.owner or ""):
                        source.events.append((event.seq, bytes(event.event_data)))
            yield [found[task_id] for task_id in page if task_id in found]

    def _reflect(self, name: str) -> sa.Table | None:
        schema, _, table = name.rpartition(".")
        try:
            return sa.Table(table, sa.MetaData(schema or None), autoload_with=self._connection)
        except sa.exc.NoSuchTableError:
            return None


@contextmanager
def sdk_tables(url: str, table: str, event_table: str | None) -> Iterator[SdkTables]:
    engine = _read_only_engine(url)
    try:
        with engine.connect() as connection:
            yield SdkTables(connection, table, event_table)
    except sa.exc.DBAPIError as error:
        cause = " ".join(str(error.orig).split())
        raise InvalidInputError(f"Cannot read the source database: {cause}") from None
    finally:
        engine.dispose()


def _read_only_engine(text: str) -> sa.Engine:
    try:
        url = sa.make_url(text)
    except (sa.exc.ArgumentError, ValueError):
        url = sa.URL.create("none")
    backend = url.get_backend_name()
    if backend == "sqlite":
        address = Path(url.database or "").resolve().as_uri()
        read_only = sa.URL.create("sqlite", database=address, query={"mode": "ro", "uri": "true"})
        return sa.create_engine(read_only, connect_args={"check_same_thread": False})
    if backend in ("postgres", "postgresql"):
        # One snapshot for the whole run, so that each row agrees with its events.
        return sa.create_engine(
            sa.make_url(libpq_url(url.render_as_string(hide_password=False))).set(
                drivername="postgresql+psycopg"
            ),
            isolation_level="REPEATABLE READ",
            execution_options={"postgresql_readonly": True},
        )
    raise InvalidInputError(
        "The source must be the URL of a Postgres or SQLite database, as you gave it to the SDK."
    )
