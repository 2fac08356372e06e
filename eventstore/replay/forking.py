"""Going on from a recorded moment.

An agent remembers a context in ways of its own, so the conversation until then is rerun in a new
one. Its steps give their recorded results.
"""

import uuid
from collections.abc import Mapping

from eventstore.audit.recording import Recording
from eventstore.errors import InvalidInputError
from eventstore.model.document import Document, present
from eventstore.model.events import Actor, Event, EventType, Record
from eventstore.model.lifecycle import INTERRUPTED, TaskState
from eventstore.model.limits import check_not_blank, check_range
from eventstore.model.protocol import Role
from eventstore.replay.conversation import Conversation, RecordedTask, RecordedTurn
from eventstore.replay.giving import Gifts, gifts_for, giving
from eventstore.replay.live_agent import connected
from eventstore.replay.rerunning import Rerun, refuse_relayed_steps, sendable
from eventstore.store import EventStore


class ForkReport(Record):
    context_id: str
    """The new one."""
    task_id: str | None
    """The new branch. None if the agent made no task."""
    state: TaskState | None
    original_task_id: str | None
    at: int
    given_steps: int
    """How many had their recorded results ready."""
    timed_out: bool
    error: str | None
    """What the agent answered the fork's message with, if that was an error."""


class ForkPlan:
    def __init__(self, recording: Recording, at: int, message: str | None) -> None:
        if len({event.context_id for event in recording.events}) > 1:
            raise InvalidInputError("A fork is of one context. Leave the delegated tasks out.")
        kept = list(recording.until(sequence=check_range("event", at, 1, 2**62)).events)
        whole = sendable(recording)
        refuse_relayed_steps(recording)
        so_far = Conversation(Recording(kept))
        running = [turn for turn in so_far.turns if _is_under_way(turn)]
        later = [turn for turn in whole.turns if turn.sequence > at]
        if not (running or later or message is not None):
            raise InvalidInputError(
                f"After event {at}, nothing was under way, and no message followed. Fork at an "
                "earlier event, or give a message."
            )
        recorded = (running or later[:1] or so_far.turns)[-1]
        self.original = whole.parts.get(recorded.task_id or "")
        if not running:
            kept.append(_next_request(kept[-1], recorded, is_recorded=bool(later)))
        self.conversation = sendable(Recording(kept))
        turns = self.conversation.turns
        self.turn = turns[so_far.turns.index(recorded)] if running else turns[-1]
        if message is not None:
            request = self.turn.request or {}
            parts = [{"text": check_not_blank("message", message)}]
            self.turn.request = {**request, "message": {**request["message"], "parts": parts}}
        self.gifts: Gifts = {}
        for turn, part in ((turn, turn.part) for turn in turns if turn.part and turn.request_id):
            # One that had begun by then has had its effect, however late it ended.
            begun = {run.key for run in part.history.steps.runs}
            steps = whole.parts[part.task_id].history.steps
            gifts = gifts_for(
                steps,
                turn.request_id,
                sends_cancel=part.was_cut_in(turn.request_id),
                repeats_idempotent=False,
            )
            self.gifts[turn] = [
                gift for gift in gifts if gift.more["key"] in begun or "awaitsCancel" in gift.more
            ]


async def fork(
    recording: Recording,
    url: str,
    *,
    at: int,
    message: str | None = None,
    time_limit: float = 60,
    headers: Mapping[str, str] | None = None,
    store: EventStore | None = None,
    as_owner: str | None = None,
    actor: Actor | None = None,
) -> ForkReport:
    """Go on after event `at` with the agent at `url`, until its task ends or waits for input.

    The turn that was under way then goes on, or else the next message is sent. `message` takes the
    place of that turn's. Steps that had begun give their recorded results, and later ones run.

    `store` is the agent's, by default the environment's. Pass `as_owner` if the agent takes these
    calls for another owner than the recording's.
    """
    plan = ForkPlan(recording, at, message)
    original = plan.original
    async with giving(plan.gifts, store, as_owner, actor, always=True) as giver:
        assert giver is not None
        async with connected(url, headers, time_limit) as agent:
            again = Rerun(plan.conversation, agent, giver, {}, "states")
            again.marks[plan.turn] = {"taskId": original and original.task_id, "at": at}
            in_time = await again.go_on(time_limit)
        again.raise_if_turned_away()
        live = again.live(plan.turn)
        context_id = live.context_id or giver.context_id
        for part in (*plan.conversation.parts.values(), *filter(None, [original])):
            await giver.note_copy(part, context_id)
        if original and live.task_id:
            link = present(contextId=context_id, taskId=live.task_id, at=at)
            await giver.note(original, EventType.FORK_STARTED, link)
    return ForkReport(
        context_id=context_id,
        task_id=live.task_id,
        state=live.trace.fold.task.get("status", {}).get("state"),
        original_task_id=original and original.task_id,
        at=at,
        given_steps=sum(map(len, plan.gifts.values())),
        timed_out=not in_time,
        error=str(live.refusal) if live.refusal else None,
    )


def _is_under_way(turn: RecordedTurn) -> bool:
    part = turn.part
    if part is None:
        return turn.reply is None
    return turn is part.turns[-1] and (part.is_unfinished or part.hangs_after_pause)


def _next_request(last: Event, turn: RecordedTurn, *, is_recorded: bool) -> Event:
    """The turn's own request, or else an empty one that follows it."""
    part: RecordedTask | None = turn.part
    request: Document = {"message": {"role": Role.USER}}
    if is_recorded:
        request = turn.request or {}
    elif not (part and part.history.state in INTERRUPTED):
        part = None
    made = {"type": EventType.REQUEST_RECEIVED, "payload": {"request": request}}
    bare: Document = {"version": None, "state": None, "links": {}, "more": {}}
    place = {"task_id": part.task_id if part else str(uuid.uuid4()), "sequence": last.sequence + 1}
    return last.model_copy(update=made | bare | place)
