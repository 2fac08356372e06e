"""Company sign-in, as the settings of `serve` describe it."""

from urllib.parse import urlsplit

from eventstore.access.code_flow import CodeFlow
from eventstore.access.oidc import Issuer, TokenRefusedError, issuer_from
from eventstore.access.people import People
from eventstore.access.rules import Action, Person
from eventstore.access.sessions import Sessions
from eventstore.errors import InvalidInputError, UnauthorizedError
from eventstore.model.limits import check_not_blank
from eventstore.settings import Settings
from eventstore.store import EventStore

_NEED_AN_ISSUER = {
    "oidc_roles": "--oidc-role",
    "oidc_client_id": "--oidc-client-id",
    "oidc_client_secret": "EVENTSTORE_OIDC_CLIENT_SECRET",
    "oidc_scope": "--oidc-scope",
    "groups_claim": "--groups-claim",
}


class Company:
    def __init__(self, issuer: Issuer, settings: Settings, store: EventStore) -> None:
        self.issuer = issuer
        groups_claim = "groups" if settings.groups_claim is None else settings.groups_claim
        self._people = People(settings.oidc_roles or (), groups_claim, settings.owner_claim)
        client_id = issuer.audience if settings.oidc_client_id is None else settings.oidc_client_id
        secret = settings.oidc_client_secret
        flow = CodeFlow(
            issuer,
            check_not_blank("option --oidc-client-id", client_id).strip(),
            secret.get_secret_value().strip() if secret else None,
            settings.oidc_scope and settings.oidc_scope.replace(",", " "),
            self._people.needed_claims,
        )
        self.sessions = Sessions(store, flow, self._people)

    async def bearer_of(self, token: str, action: Action) -> Person:
        try:
            return self._people.person(await self.issuer.claims_of(token), action)
        except TokenRefusedError as error:
            raise UnauthorizedError(str(error)) from None


def company_of(settings: Settings, store: EventStore) -> Company | None:
    """None without an issuer. It asks nothing of the issuer yet."""
    _check_public_url(settings.public_url)
    if issuer := issuer_from(settings.oidc_issuer, settings.oidc_audience, settings.owner_claim):
        return Company(issuer, settings, store)
    for name, option in _NEED_AN_ISSUER.items():
        if getattr(settings, name) is not None:
            raise InvalidInputError(f"{option} needs --oidc-issuer and --oidc-audience.")
    return None


def _check_public_url(text: str | None) -> None:
    if text is None:
        return
    try:
        scheme, host, path, query, fragment = urlsplit(text)
    except ValueError:
        scheme = host = path = query = fragment = ""
    if scheme not in ("http", "https") or not host or path.strip("/") or query or fragment:
        raise InvalidInputError(
            f"--public-url is a scheme and a host, such as https://audit.example.com, not {text!r}."
        )
