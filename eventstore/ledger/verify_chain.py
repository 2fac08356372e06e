"""Walking the ledger while trusting nothing that Postgres computed."""

from eventstore.errors import RecordDamagedError
from eventstore.ledger import merkle
from eventstore.ledger.checks import BadEventError, envelope_problem
from eventstore.ledger.entries import Entry


def link_problem(entry: Entry, log_id: bytes) -> str | None:
    """Unless the event is whole, and follows the one before it in its context and in the ledger."""
    event = entry.envelope
    is_first = event.sequence == 1
    problem = envelope_problem(event, log_id if is_first else entry.previous_hash, entry.hash)
    if not problem and not is_first and entry.position is not None:
        before = entry.previous_position
        if before is None or before >= entry.position:
            return "the event before it in its context is not before it in the ledger"
    return problem


def check_link(entry: Entry, log_id: bytes) -> None:
    if problem := link_problem(entry, log_id):
        raise BadEventError(entry.envelope, entry.position, problem)


def add_leaf(frontier: merkle.Frontier, entry: Entry, log_id: bytes) -> list[bytes]:
    if entry.position != frontier.size:
        raise missing_position(frontier.size)
    check_link(entry, log_id)
    return frontier.add(merkle.leaf_hash(entry.hash or b""))


def missing_position(position: int) -> RecordDamagedError:
    return RecordDamagedError(f"The event at position {position:,} is missing from the ledger.")
