"""The files' columns, and events to and from them. `docs/reference/archive.md` describes these.

A segment's two files have the same rows, in the same row groups.
"""

from base64 import b64decode, b64encode
from collections.abc import Iterable, Sequence
from functools import cache
from typing import IO, Any

import pyarrow as pa
import pyarrow.parquet as pq

from eventstore.log.archive.segment import Archived, Kind
from eventstore.model import chain
from eventstore.model.chain import Envelope
from eventstore.model.times import from_micros

_TIME = pa.timestamp("us", "UTC")
_PLACE = [
    ("position", pa.int64()),
    ("owner", pa.string()),
    ("context_id", pa.string()),
    ("sequence", pa.int64()),
    ("task_id", pa.string()),
]
_FORMAT = {"a2a-eventstore.archive": "1"}
_TILES = b"a2a-eventstore.tiles"
SCHEMAS: dict[Kind, Any] = {
    "events": pa.schema(
        [
            *_PLACE,
            ("version", pa.int32()),
            ("agent", pa.string()),
            ("type", pa.string()),
            ("state", pa.string()),
            ("status_at", _TIME),
            ("recorded_at", _TIME),
            ("source_at", _TIME),
            ("actor_kind", pa.string()),
            ("actor", pa.string()),
            ("database_role", pa.string()),
            ("subject", pa.string()),
            ("links", pa.string()),
            ("more", pa.string()),
            ("files", pa.string()),
            ("format", pa.int32()),
            ("payload_size", pa.int32()),
            ("payload_digest", pa.binary()),
            ("previous_hash", pa.binary()),
        ],
        metadata=_FORMAT,
    ),
    "payloads": pa.schema(
        [*_PLACE, ("body", pa.string()), ("salt", pa.binary()), ("idempotency_key", pa.binary())],
        metadata=_FORMAT,
    ),
}
PLACE_COLUMNS = [name for name, _ in _PLACE]
_DIGESTS = "owner", "actor", "subject"
_TIMES = "status_at", "recorded_at", "source_at"
_RISING = "position", "sequence", "version", "recorded_at"
_REPEATING = [*_DIGESTS, "context_id", "task_id", "agent", "type", "state", "actor_kind"]
_REPEATING += ["database_role", "format", "payload_size"]


def writer(kind: Kind, file: IO[bytes]) -> Any:
    """No statistic has content, since a footer is read and kept where a payload is not."""
    return pq.ParquetWriter(
        file,
        SCHEMAS[kind],
        compression="zstd",
        compression_level=6,
        use_dictionary=_REPEATING,
        column_encoding=dict.fromkeys(_RISING, "DELTA_BINARY_PACKED"),
        write_statistics=["position", "owner", "context_id", "recorded_at"],
        write_page_checksum=True,
    )


def reader(file: Any, metadata: Any = None) -> Any:
    return pq.ParquetFile(
        file, metadata=metadata, pre_buffer=False, page_checksum_verification=True
    )


def add_tile_hashes(writer: Any, hashes: Iterable[bytes]) -> None:
    """To an envelope file's footer, so that a proof need not hash all its events."""
    writer.add_key_value_metadata({_TILES: b" ".join(map(b64encode, hashes))})


def tile_hashes(footer: Any) -> list[bytes]:
    return [b64decode(one, validate=True) for one in footer.metadata[_TILES].split()]


def tables_of(events: Sequence[Archived]) -> dict[Kind, Any]:
    """One row group. Each context's first row in it has the hash that its chain goes on from."""
    columns = dict(zip(Archived._fields, zip(*events, strict=True), strict=True))
    columns |= zip(Envelope._fields, zip(*columns["envelope"], strict=True), strict=True)
    for name in _DIGESTS:
        columns[name] = tuple(digest and digest.hex() for digest in columns[name])
    contexts = list(zip(columns["owner"], columns["context_id"], strict=True))
    columns["previous_hash"] = tuple(
        None if row and contexts[row - 1] == contexts[row] else previous
        for row, previous in enumerate(columns["previous_hash"])
    )
    fields = {field.name: field.type for schema in SCHEMAS.values() for field in schema}
    arrays = {name: pa.array(columns[name], kind) for name, kind in fields.items()}
    return {
        kind: pa.table([arrays[name] for name in schema.names], schema=schema)
        for kind, schema in SCHEMAS.items()
    }


class Envelopes:
    """Whole row groups of an envelope file. Hashes are computed when first asked for."""

    def __init__(self, table: Any) -> None:
        self.table = table.combine_chunks()
        self._previous: list[bytes | None] = table["previous_hash"].to_pylist()
        self._hashes: dict[int, bytes] = {}

    def at(self, rows: Sequence[int]) -> list[Archived]:
        needed = set(rows)
        for row in rows:
            while not (self._previous[row] or row - 1 in self._hashes or row - 1 in needed):
                needed.add(row := row - 1)
        ordered, found = sorted(needed), {}
        taken = _take(self.table, ordered)
        envelopes = map(
            Envelope._make, zip(*(_column(taken, n) for n in Envelope._fields), strict=True)
        )
        for row, position, one in zip(ordered, _column(taken, "position"), envelopes, strict=True):
            previous = self._previous[row] or self._hashes[row - 1]
            if row not in self._hashes:
                self._hashes[row] = chain.event_hash(previous, one)
            found[row] = Archived(position, previous, self._hashes[row], one)
        return [found[row] for row in rows]


def with_payloads(events: Iterable[Archived], table: Any, rows: Sequence[int]) -> list[Archived]:
    """`rows` are theirs in that table."""
    taken = _take(table, rows)
    columns = (taken[name].to_pylist() for name in ("position", "salt", "body", "idempotency_key"))
    found = []
    for event, position, salt, body, key in zip(events, *columns, strict=True):
        if position != event.position:
            raise ValueError("its rows are not those of its envelopes")
        found.append(
            Archived(position, event.previous_hash, event.hash, event.envelope, salt, body, key)
        )
    return found


def _take(table: Any, rows: Sequence[int]) -> Any:
    """A slice costs nothing, and `take` has to load pyarrow's compute functions."""
    if rows and list(rows) == list(range(rows[0], rows[0] + len(rows))):
        return table.slice(rows[0], len(rows))
    return table.take(pa.array(rows, pa.int64()))


def _column(table: Any, name: str) -> list[Any]:
    if name in _TIMES:
        # pyarrow's own datetimes take ten times as long.
        micros = (one for chunk in table[name].chunks for one in chunk.view(pa.int64()).to_pylist())
        return [None if one is None else from_micros(one) for one in micros]
    values: list[Any] = table[name].to_pylist()
    if name in _DIGESTS:
        decode = cache(bytes.fromhex)
        return [value and decode(value) for value in values]
    return values
