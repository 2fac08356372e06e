"""Which payloads and names a context's redactions account for."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from eventstore.model.chain import Envelope
from eventstore.model.document import Document, from_text
from eventstore.model.events import EventType


class RedactionClaim(NamedTuple):
    """A redaction event, as far as it says what it removed."""

    sequence: int
    task_id: str | None
    links: str | None


class Coverage:
    """One context's redactions. Each question is answered with the one that accounts for it."""

    def __init__(self, claims: Iterable[RedactionClaim]) -> None:
        self._by_task: dict[str | None, list[tuple[RedactionClaim, Document]]] = defaultdict(list)
        self._listing: dict[int, list[tuple[RedactionClaim, Document]]] = defaultdict(list)
        """Those that list their events, by each of these. A long chat has many."""
        self._erasing: list[tuple[RedactionClaim, Document]] = []
        for claim in sorted(claims, key=lambda claim: claim.sequence):
            found = claim, (scope := scope_in(claim.links))
            if claim.task_id is None and "erases" in scope:
                self._erasing.append(found)
            if isinstance(only := scope.get("only"), list):
                for sequence in (one for one in only if isinstance(one, int)):
                    self._listing[sequence].append(found)
            else:
                self._by_task[claim.task_id].append(found)

    def of_payload(self, event: Envelope) -> RedactionClaim | None:
        theirs = [None, *(digest.hex() for digest in (event.subject, event.actor) if digest)]
        found = self._by_task.get(event.task_id, []) + self._listing.get(event.sequence, [])
        for claim, scope in sorted(found, key=lambda one: one[0].sequence):
            through = scope.get("through")
            is_in_range = isinstance(through, int) and event.sequence <= min(
                through, claim.sequence
            )
            is_in_range &= claim.task_id == event.task_id
            if is_in_range and event.type != EventType.REDACTION and scope.get("subject") in theirs:
                return claim
        return None

    def of_name(self, event: Envelope, digest: bytes) -> RedactionClaim | None:
        # With an owner go its subjects and clients, but not operators, agents or tokens.
        goes_with_owner = digest != event.actor or event.actor_kind == "client"
        wanted = (digest.hex(), event.owner.hex() if goes_with_owner else digest.hex())
        for claim, scope in self._erasing:
            # Notes can still be added under an erased owner.
            is_in_range = event.sequence <= claim.sequence or digest == event.owner
            if is_in_range and scope.get("erases") in wanted:
                return claim
        return None


def scope_in(links: str | None) -> Document:
    found = from_text(links or "{}")
    scope = found.get("redacts") if isinstance(found, dict) else None
    return scope if isinstance(scope, dict) else {}
