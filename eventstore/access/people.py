"""From what an issuer says of someone to what they may do here."""

import time
from collections.abc import Iterable
from datetime import UTC, datetime

from eventstore.access.oidc import id_in
from eventstore.access.rules import SUBJECT, Action, Person, Role
from eventstore.errors import ForbiddenError, InvalidInputError
from eventstore.model.document import Document
from eventstore.model.limits import MAX_AGE, check_not_blank

_EVERYONE = "*"
_NAME_CLAIMS = "name", "preferred_username", "email", "sub"
_NAME_LENGTH = 100


class People:
    def __init__(self, roles: Iterable[str], groups_claim: str, owner_claim: str | None) -> None:
        """Each role is given as `ROLE=GROUP`."""
        self._groups: dict[str, set[str]] = {name: set() for name in (*Role, SUBJECT)}
        for text in roles:
            role, group = self._parse(text)
            self._groups[role].add(group)
        if not any(self._groups.values()):
            raise InvalidInputError(
                "With --oidc-issuer, give at least one --oidc-role, such as auditor=compliance, "
                "or set EVENTSTORE_OIDC_ROLES. Without one, nobody could sign in."
            )
        self._groups_claim = check_not_blank("option --groups-claim", groups_claim).strip()
        self._owner_claim = owner_claim and owner_claim.strip()

    @property
    def needed_claims(self) -> set[str]:
        return set(filter(None, (self._groups_claim, self._owner_claim)))

    def person(self, claims: Document, action: Action) -> Person:
        """One who is a subject too comes as that only for an action that their roles lack."""
        sub, groups = id_in(claims, "sub"), self._groups_in(claims)
        roles = tuple(role for role in Role if self._groups[role] & groups)
        is_subject = bool(self._groups[SUBJECT] & {*groups, _EVERYONE})
        if not (roles or is_subject):
            raise ForbiddenError(self._why_no_role(claims))
        owner = id_in(claims, self._owner_claim) if self._owner_claim else None
        ends = min(float(claims["exp"]), time.time() + MAX_AGE.total_seconds())
        person = Person(
            name=sub,
            display_name=_display_name(claims),
            role=roles[-1] if roles else Role.WRITER,
            roles=roles,
            owner=owner,
            created_at=datetime.now(UTC),
            revoked_at=None,
            expires_at=datetime.fromtimestamp(ends, UTC),
        )
        # As in a handler and the proxy, a user is their own owner unless a claim names another.
        as_subject = person.model_copy(update={"roles": (), "subject": sub, "owner": owner or sub})
        needs_it = is_subject and as_subject.may(action) and not person.may(action)
        return as_subject if needs_it or not roles else person

    def _parse(self, text: str) -> tuple[str, str]:
        role, _, group = (piece.strip() for piece in text.partition("="))
        if role.lower() not in self._groups or not group:
            raise InvalidInputError(
                f"--oidc-role takes ROLE=GROUP, such as auditor=compliance, and not {text[:80]!r}. "
                f"The roles are {', '.join(self._groups)}."
            )
        if group == _EVERYONE and role.lower() != SUBJECT:
            raise InvalidInputError(
                f"--oidc-role {text} would let in everyone whom the issuer knows. Name a group: "
                f"only {SUBJECT}={_EVERYONE} is for all."
            )
        return role.lower(), group

    def _groups_in(self, claims: Document) -> set[str]:
        """Some issuers give a single group as plain text."""
        given = claims.get(self._groups_claim)
        listed = given if isinstance(given, list) else [given]
        return {str(group) for group in listed if type(group) in (str, int)}

    def _why_no_role(self, claims: Document) -> str:
        why = (
            "none of your groups gives one"
            if self._groups_claim in claims
            else f"the issuer sent no {self._groups_claim!r} claim"
        )
        return (
            f"You are known as {_display_name(claims)}, but have no role here: {why}. "
            "Ask whoever runs the store which group you need."
        )


def _display_name(claims: Document) -> str:
    names = (claims.get(claim) for claim in _NAME_CLAIMS)
    name = next((name for name in names if isinstance(name, str) and name.strip()), claims["sub"])
    return str(name)[:_NAME_LENGTH].encode(errors="replace").decode()
