"""The store, as programs use it. Each module here has the methods of one job."""

from eventstore.store.acts import Auditing
from eventstore.store.archive import Archiving
from eventstore.store.cancels import Canceling
from eventstore.store.connection import doing, log_of, open_log, with_placeholders
from eventstore.store.erasure import Erasing
from eventstore.store.exports import Exporting
from eventstore.store.feed import Following
from eventstore.store.holds import Holding
from eventstore.store.lists import Listing
from eventstore.store.monitoring import Monitoring
from eventstore.store.notes import Noting
from eventstore.store.prices import Pricing
from eventstore.store.proof import Proving
from eventstore.store.reads import Reading
from eventstore.store.retention import Retaining
from eventstore.store.saved_redactions import Restoring
from eventstore.store.search import Searching
from eventstore.store.writes import Writing

__all__ = ["EventStore", "doing", "log_of", "open_log", "with_placeholders"]


class EventStore(
    Writing,
    Canceling,
    Noting,
    Reading,
    Listing,
    Pricing,
    Searching,
    Following,
    Erasing,
    Restoring,
    Holding,
    Retaining,
    Archiving,
    Proving,
    Exporting,
    Auditing,
    Monitoring,
):
    """An event-sourced store of A2A tasks in one Postgres database.

    Use it as `async with EventStore(url) as store`. Without that, it opens on first use, and
    `close` is yours to call.

    Args:
        url: A Postgres URL or connection string.
        password: A function, sync or async, that gives the password for each new connection.
        agent: Whose tasks these are. Without it, a handler goes by its card's name.
        replica: This process's name in the record. The default is its host and process id.
        pool_size: The most connections for reads. Writes and notifications take up to ten more.
        outage_timeout: For how many seconds a call waits for a database that has gone away.
        listen_url: A direct URL for notifications, if `url` is a pooler that cannot LISTEN.
        poll_interval: Seconds between checks for events whose notification did not arrive.
        files_url: Where large files go, as `s3://bucket/folder`. The default is Postgres.
        query_timeout: Seconds after which a read is stopped. By default none is.
    """
