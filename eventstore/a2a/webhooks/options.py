"""How a handler's webhooks are kept and called."""

from collections.abc import Collection, Sequence

from eventstore.a2a.http_libraries import AsyncClient
from eventstore.a2a.sealing import Sealing
from eventstore.a2a.webhooks.addresses import UrlValidator
from eventstore.model.limits import check_seconds
from eventstore.store import EventStore


class Webhooks:
    """Push notifications that arrive in order and at least once, from any replica.

    Args:
        store: The handler's store.
        client: Makes the requests, in place of the handler's own. It is from httpx or httpx2, and
            yours to close.
        private_hosts: Hosts that may be called although their addresses are not public.
        url_validator: Says which other URLs may be called, when one is set and before each call.
            The default is the handler's `push_url_validator`, or else public addresses only.
        encryption_key: A Fernet key, for the URLs and credentials. Of several, the first encrypts.
            The default is `EVENTSTORE_WEBHOOK_KEY`.
        give_up_after: For how many seconds a webhook that keeps failing is retried.
    """

    def __init__(
        self,
        store: EventStore,
        client: "AsyncClient | None" = None,
        *,
        private_hosts: Collection[str] = (),
        url_validator: UrlValidator | None = None,
        encryption_key: str | bytes | Sequence[str | bytes] | None = None,
        give_up_after: float = 86400,
    ) -> None:
        self._store = store
        self._client = client
        self._url_validator = url_validator
        hosts = [private_hosts] if isinstance(private_hosts, str) else private_hosts
        self._private_hosts = {host.strip().strip("[]").lower() for host in hosts}
        self._sealing = Sealing(encryption_key)
        self._give_up_after = check_seconds("give_up_after", give_up_after, 0)
