"""Sending a recording's messages and cancels to a live agent, and comparing what comes back."""

import asyncio
import uuid
from collections.abc import Mapping
from contextlib import suppress
from typing import get_args

from a2a.client.errors import A2AClientError

from eventstore.a2a.payloads import cancel_metadata
from eventstore.audit.recording import Recording
from eventstore.errors import InvalidInputError
from eventstore.model.document import Document
from eventstore.model.events import Actor
from eventstore.model.given_steps import ASKS_FOR_STEPS, NOT_GIVEN
from eventstore.model.lifecycle import TaskState
from eventstore.replay.comparison import TaskComparison
from eventstore.replay.conversation import Conversation, RecordedChange, RecordedTask, RecordedTurn
from eventstore.replay.expectations import Expect, expected_states
from eventstore.replay.giving import Gifts, Giver, gifts_for, giving
from eventstore.replay.live_agent import LiveAgent, connected, unreachable
from eventstore.replay.live_task import LiveTask
from eventstore.replay.report import RerunReport, inconclusive
from eventstore.replay.trace import Compare
from eventstore.store import EventStore

_CLEAN_UP_SECONDS = 5


async def rerun(
    recording: Recording,
    url: str,
    *,
    time_limit: float = 60,
    headers: Mapping[str, str] | None = None,
    expect: Expect | None = None,
    compare: Compare = "output",
    repeat_steps: bool = False,
    store: EventStore | None = None,
    as_owner: str | None = None,
    actor: Actor | None = None,
) -> RerunReport:
    """Send the recorded messages to the agent at `url`, which really runs, in a new context.

    Each message and each cancel is sent once the tasks have come as far as they had. Whatever is
    still running at the end, or after `time_limit` seconds, is canceled.

    `expect` is the state in which the tasks that went wrong should stop now, such as "completed",
    or a state for each recorded task's id. `compare="states"` ignores what the agent says.

    A recorded step that is not idempotent gives its recorded result, unless `repeat_steps` is set.
    That takes the agent's `store`, by default the environment's, and `as_owner` if the agent takes
    these calls for another owner than the recording's.
    """
    if compare not in get_args(Compare):
        raise InvalidInputError(f"Cannot compare {compare!r}. Compare 'output' or 'states'.")
    conversation = sendable(recording)
    expected = expected_states(conversation, expect or ())
    gifts = {} if repeat_steps else rerun_gifts(recording, conversation, expected)
    async with (
        giving(gifts, store, as_owner, actor) as giver,
        connected(url, headers, time_limit) as agent,
    ):
        again = Rerun(conversation, agent, giver, expected, compare)
        report = await again.run(time_limit)
    again.raise_if_turned_away()
    return report


def rerun_gifts(
    recording: Recording, conversation: Conversation, expected: dict[str, TaskState]
) -> Gifts:
    """The agent runs on past the end of a shortened recording, so later steps are given too."""
    refuse_relayed_steps(recording)
    whole = conversation if recording.whole is recording else Conversation(recording.whole)
    return {
        turn: gifts_for(
            whole.parts[name].history.steps,
            turn.request_id,
            sends_cancel=whole.parts[name].was_cut_in(turn.request_id)
            and not _new_stop(part, expected),
            repeats_idempotent=True,
        )
        for name, part in conversation.parts.items()
        for turn in part.turns
    }


def refuse_relayed_steps(recording: Recording) -> None:
    for event in recording.events:
        child = event.links.get("delegatedTo", {}).get("taskId")
        if child in recording.upstream_steps:
            raise InvalidInputError(
                f"Task {event.task_id!r} is a proxy's. Its steps are on its agent's task "
                f"{child!r}, and would run again. Take that task instead."
            )


def sendable(recording: Recording) -> Conversation:
    conversation = Conversation(recording)
    if not conversation.turns or any(turn.request is None for turn in conversation.turns):
        raise InvalidInputError(
            "The recording does not have the user's message for each of its tasks, so there is "
            "nothing to send."
        )
    return conversation


class Rerun:
    def __init__(
        self,
        conversation: Conversation,
        agent: LiveAgent,
        giver: Giver | None,
        expected: dict[str, TaskState],
        compare: Compare,
    ) -> None:
        self._url, self._streams = agent.url, agent.streams
        self._giver = giver
        self.marks: dict[RecordedTurn, Document] = {}
        """For the `rerunOf` of their messages."""
        self._expected = expected
        self._compare = compare
        self._pairs: dict[RecordedTask | RecordedTurn, TaskComparison] = {}
        changes = [
            (part, change) for part in conversation.parts.values() for change in part.changes
        ]
        # A turn comes before the change of its own event.
        self._steps: list[RecordedTurn | tuple[RecordedTask, RecordedChange]] = sorted(
            [*conversation.turns, *changes],
            key=lambda s: (
                (s.sequence, 0) if isinstance(s, RecordedTurn) else (s[1].event.sequence, 1)
            ),
        )
        self._context_id = next(
            (p.history.first.context_id for p in conversation.parts.values()), ""
        )
        for turn in conversation.turns:
            live = LiveTask(agent.client, streams=agent.streams)
            pair = TaskComparison(turn, live, compare, _new_stop(turn.part, expected))
            self._pairs.setdefault(turn.part or turn, pair)

    async def run(self, time_limit: float) -> RerunReport:
        steps = iter(self._steps)
        try:
            async with asyncio.timeout(time_limit):
                for step in steps:
                    try:
                        await self._act(step)
                    finally:
                        self._advance(step)
                await self._catch_up()
                for pair in self._pairs.values():
                    if pair.new_stop:
                        await pair.live.reach(pair.own_stop)
                await asyncio.gather(*(pair.live.speaks() for pair in self._unfinished()))
            return self._report(timed_out=False)
        except TimeoutError:
            for step in steps:
                self._advance(step)
            return self._report(timed_out=True)
        finally:
            await asyncio.gather(*(_clean_up(pair.live) for pair in self._pairs.values()))

    async def go_on(self, time_limit: float) -> bool:
        """Play it all, and let the tasks go on until they rest. False if the time ran out."""
        lives = [pair.live for pair in self._pairs.values()]
        try:
            async with asyncio.timeout(time_limit):
                for step in self._steps:
                    await self._act(step)
                    self._advance(step)
                await asyncio.gather(*(live.settled() for live in lives))
        except TimeoutError:
            return False
        finally:
            await asyncio.gather(*(_clean_up(live) for live in lives if live.is_running))
        return True

    def live(self, turn: RecordedTurn) -> LiveTask:
        return self._pairs[turn.part or turn].live

    async def _act(self, step: RecordedTurn | tuple[RecordedTask, RecordedChange]) -> None:
        if isinstance(step, RecordedTurn):
            await self._catch_up()
            pair = self._pairs[step.part or step]
            live = pair.live
            if not step.is_opening and not pair.recorded.marks:
                # The recording has only a later snapshot, which does not say when this was sent.
                await live.settled()
                pair.unrecorded_stops = live.trace.point.stops
            if step.is_opening or (live.task_id and not live.trace.has_ended):
                message_id, marks = str(uuid.uuid4()), self.marks.get(step, {})
                if self._giver and await self._giver.give(step, message_id):
                    marks = marks | ASKS_FOR_STEPS
                live.send(step, message_id, self._live_context(), self._ids(), marks)
        elif step[1].is_cut and not self._pairs[step[0]].new_stop:
            await self._catch_up()
            event = step[1].event
            metadata = cancel_metadata(event.payload or {})
            if successor := event.links.get("supersededBy"):
                metadata["supersededBy"] = self._ids().get(successor, successor)
            await self._pairs[step[0]].live.cancel(metadata)

    def _advance(self, step: RecordedTurn | tuple[RecordedTask, RecordedChange]) -> None:
        if not isinstance(step, RecordedTurn):
            for frame in step[1].frames:
                self._pairs[step[0]].recorded.add(
                    frame, step[1].event.sequence, is_cut=step[1].is_cut
                )
        elif step.reply is not None:
            self._pairs[step.part or step].recorded.add({"message": step.reply}, step.sequence)

    async def _catch_up(self) -> None:
        for pair in self._pairs.values():
            await pair.live.reach(pair.point)
            if pair.recorded.marks:
                await pair.live.begun()

    def raise_if_turned_away(self) -> None:
        """If the agent was not reached at all, or did not find the steps that it was given."""
        lives = [pair.live for pair in self._pairs.values()]
        for refusal in filter(None, (live.refusal for live in lives)):
            if NOT_GIVEN in str(refusal):
                raise InvalidInputError(
                    f"The agent at {self._url} did not find the recorded steps, and ran nothing "
                    "for them. Name its database in EVENTSTORE_DATABASE_URL, and pass --as-owner "
                    "if it takes these calls for another owner than the recording's."
                )
            if isinstance(refusal, A2AClientError) and not any(one.trace.marks for one in lives):
                raise unreachable(self._url, refusal) from refusal

    def _unfinished(self) -> list[TaskComparison]:
        return [pair for pair in self._pairs.values() if pair.is_unfinished]

    def _ids(self) -> dict[str, str]:
        pairs = self._pairs.values()
        return {p.part.task_id: p.live.task_id for p in pairs if p.part and p.live.task_id}

    def _live_context(self) -> str | None:
        known = (pair.live.context_id for pair in self._pairs.values())
        return next(filter(None, known), self._giver.context_id if self._giver else None)

    def _report(self, *, timed_out: bool) -> RerunReport:
        back = {new: old for old, new in self._ids().items()}
        back[self._live_context() or ""] = self._context_id
        differences = [
            found
            for pair in self._pairs.values()
            if (found := pair.difference(back, streams=self._streams, timed_out=timed_out))
        ]
        judged = {difference.task_id for difference in differences} | set(self._expected)
        repeated = [p.part for p in self._pairs.values() if p.part and p.part.task_id not in judged]
        return RerunReport(
            same=not differences and not timed_out,
            context_id=self._live_context(),
            tasks=self._ids(),
            unfinished=[pair.part.task_id for pair in self._unfinished() if pair.part],
            timed_out=timed_out,
            differences=sorted(differences, key=lambda difference: difference.sequence),
            compared=self._compare,
            expected=self._expected,
            inconclusive=list(filter(None, map(inconclusive, repeated))),
        )


def _new_stop(part: RecordedTask | None, expected: dict[str, TaskState]) -> TaskState | None:
    """To expect what the recording has is to compare with it as usual."""
    if part is None or (state := expected.get(part.task_id)) is None:
        return None
    return None if state == part.history.state and not part.hangs_after_pause else state


async def _clean_up(live: LiveTask) -> None:
    with suppress(TimeoutError):
        async with asyncio.timeout(_CLEAN_UP_SECONDS):
            if live.task_id is not None:
                await live.cancel({"reason": "The rerun is over."})
    await live.close()
