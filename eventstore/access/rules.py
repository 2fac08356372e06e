"""What a token allows."""

from enum import StrEnum

from eventstore.access.rates import Rate
from eventstore.errors import ForbiddenError, NotFoundError
from eventstore.model.events import Actor, Instant, Record
from eventstore.model.limits import check_name


class Role(StrEnum):
    WRITER = "writer"
    AUDITOR = "auditor"
    OPERATOR = "operator"


class Action(StrEnum):
    READ = "read"
    """Tasks, contexts and their events: what a server needs to see of what it wrote."""
    AUDIT = "audit"
    WRITE = "write"
    CANCEL = "cancel"
    NOTE = "note"
    REDACT = "redact"


_ALLOWED = {
    Role.WRITER: {Action.READ, Action.WRITE, Action.CANCEL},
    Role.AUDITOR: {Action.READ, Action.AUDIT, Action.NOTE},
    Role.OPERATOR: set(Action),
}


def roles_for(action: Action) -> list[Role]:
    return [role for role in Role if action in _ALLOWED[role]]


class Token(Record):
    """All that is known of a token. The secret itself is not."""

    name: str
    role: Role
    owner: str | None
    """None for all owners."""
    created_at: Instant
    revoked_at: Instant | None
    expires_at: Instant | None = None
    rate: Rate | None = None

    def may(self, action: Action) -> bool:
        return action in _ALLOWED[self.role]

    def require(self, action: Action) -> None:
        if not self.may(action):
            raise ForbiddenError(
                f"This needs a token with the role {' or '.join(roles_for(action))}; "
                f"{self.name!r} has the role {self.role}."
            )

    def owners(self, asked: str | None) -> str | None:
        """Whose data a list is to have. None for every owner's."""
        if self.owner is None:
            return asked and check_name("owner", asked)
        if asked not in (None, self.owner):
            raise NotFoundError("Not found: this token is for another owner.")
        return self.owner

    def one_owner(self, asked: str | None) -> str:
        return self.owners(asked) or ""

    @property
    def actor(self) -> Actor:
        """Whatever a request claims, the actor on record is its token."""
        return Actor("token", self.name)
