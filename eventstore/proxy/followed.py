"""What a replica remembers of a task between two looks at it."""

import asyncio
import time
from dataclasses import dataclass, field

from eventstore.model.append_request import TaskKey
from eventstore.model.document import Document, canonical
from eventstore.model.fold import state_of
from eventstore.model.lifecycle import INTERRUPTED
from eventstore.proxy.identities import Caller
from eventstore.proxy.known_ids import without_repeats
from eventstore.proxy.snapshots import CatchingUp, Source, catching_up


@dataclass(eq=False, slots=True)
class Followed:
    key: TaskKey
    caller: Caller | None = None
    expects_news: bool = False
    """Whether a message is under way, so that a question may not be the task's last word."""
    is_claimed: bool = False
    is_streamed: bool = False
    """Whether the stream of the turn that paused it is still open here."""
    is_read: bool = False
    """Whether a client waits for this look."""
    misses: int = 0
    """How often in a row the agent has not found it."""
    sign_of_life: int | None = None
    """A hash of what the agent may change without that being worth an event."""
    state: str | None = None
    state_since: float = field(default_factory=time.monotonic)
    called_at: float = field(default_factory=time.monotonic)
    working_since: float = field(default_factory=time.monotonic)
    changed_at: float = field(default_factory=time.monotonic)
    looked_at: float = 0
    version: int | None = None
    timer: asyncio.TimerHandle | None = None
    looking: asyncio.Task[None] | None = None

    def has_seen(self, snapshot: Document) -> None:
        sign = hash(canonical([snapshot["status"], snapshot.get("metadata")]))
        if self.sign_of_life not in (None, sign):
            self.changed_at = time.monotonic()
        self.sign_of_life, self.misses = sign, 0

    def catching_up(self, known: Document, snapshot: Document) -> CatchingUp:
        is_asked = self.expects_news and state_of(known) in INTERRUPTED
        # After a message, a new time may be all that shows a question to be asked again.
        snapshot = snapshot if is_asked else without_repeats(known, snapshot)
        return catching_up(known, snapshot, Source.READ if self.is_read else Source.POLL)
