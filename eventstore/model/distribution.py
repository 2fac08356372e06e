"""How a store lies on a cluster."""

from eventstore.model.events import Record


class Distribution(Record):
    """What `distribute` found, and whether it did anything."""

    is_distributed: bool
    changed: bool
    shards: int
    workers: list[str]
    """Each as host:port."""
