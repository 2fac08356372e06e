"""What a token allows, and what a person's roles do."""

import time
from enum import StrEnum

from eventstore.access.rates import Rate
from eventstore.errors import ForbiddenError, NotFoundError
from eventstore.model.events import Actor, Instant, Record
from eventstore.model.limits import check_name


class Role(StrEnum):
    WRITER = "writer"
    AUDITOR = "auditor"
    OPERATOR = "operator"


SUBJECT = "subject"
"""In place of a role, for people who are to see only their own conversations."""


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
_OF_SUBJECTS = {Action.READ, Action.WRITE, Action.CANCEL}


def closed_to_subjects() -> ForbiddenError:
    return ForbiddenError("This is closed to a token that is for one subject.")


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
    subject: str | None = None
    """With one, it has only that subject's part of its owner's data."""

    @property
    def actions(self) -> set[Action]:
        return _ALLOWED[self.role] & (_OF_SUBJECTS if self.subject else set(Action))

    def may(self, action: Action) -> bool:
        return action in self.actions

    def require(self, action: Action) -> None:
        if self.subject and action not in _OF_SUBJECTS:
            raise closed_to_subjects()
        if not self.may(action):
            raise ForbiddenError(
                f"This needs a token with the role {' or '.join(roles_for(action))}; "
                f"{self.label!r} has the role {self.role_text}."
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

    @property
    def label(self) -> str:
        """For display."""
        return self.name

    @property
    def role_text(self) -> str:
        return self.role


class Person(Token):
    """One whom the issuer vouches for, until `expires_at`. Their `name` is their `sub`."""

    roles: tuple[Role, ...]
    """`role` is the last of them. None of them, for one who comes only as a subject."""
    display_name: str
    session: bytes | None = None
    """The hash of their cookie, if they came by the console."""

    @property
    def has_expired(self) -> bool:
        return self.expires_at is None or self.expires_at.timestamp() <= time.time()

    @property
    def actions(self) -> set[Action]:
        if self.subject:
            # What an agent said in their tasks is not theirs to write.
            return {Action.READ, Action.CANCEL}
        return {action for role in self.roles for action in _ALLOWED[role]}

    @property
    def actor(self) -> Actor:
        """A client's name is erased with their tasks. Who acted for the store stays on record."""
        return Actor("client" if self.subject else "person", self.name)

    @property
    def label(self) -> str:
        return self.display_name

    @property
    def role_text(self) -> str:
        return " and ".join(self.roles) or SUBJECT
