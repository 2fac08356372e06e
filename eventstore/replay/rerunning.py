"""Sending a recording's messages and cancels to a live agent, and comparing what comes back."""

import asyncio
from collections.abc import Mapping
from contextlib import AsyncExitStack, suppress
from typing import get_args
from urllib.parse import urlsplit

import httpx
from a2a.client import A2ACardResolver, Client, ClientConfig, create_client
from a2a.client.errors import A2AClientError
from a2a.utils.constants import AGENT_CARD_WELL_KNOWN_PATH

from eventstore.a2a.payloads import cancel_metadata
from eventstore.audit.recording import Recording
from eventstore.errors import AgentUnreachableError, InvalidInputError
from eventstore.model.lifecycle import TaskState
from eventstore.replay.comparison import TaskComparison
from eventstore.replay.conversation import Conversation, RecordedChange, RecordedTask, RecordedTurn
from eventstore.replay.expectations import Expect, expected_states
from eventstore.replay.live_task import LiveTask
from eventstore.replay.report import RerunReport, inconclusive
from eventstore.replay.trace import Compare

_CLEAN_UP_SECONDS = 5
_LOOPBACK = ("localhost", "127.0.0.1", "::1")


async def rerun(
    recording: Recording,
    url: str,
    *,
    time_limit: float = 60,
    headers: Mapping[str, str] | None = None,
    expect: Expect | None = None,
    compare: Compare = "output",
) -> RerunReport:
    """Send the recorded messages to the agent at `url`, which really runs, in a new context.

    Each message and each cancel is sent once the tasks have come as far as they had. Whatever is
    still running at the end, or after `time_limit` seconds, is canceled.

    `expect` is the state in which the tasks that went wrong should stop now, such as "completed",
    or a state for each recorded task's id. `compare="states"` ignores what the agent says.
    """
    if compare not in get_args(Compare):
        raise InvalidInputError(f"Cannot compare {compare!r}. Compare 'output' or 'states'.")
    conversation = sendable(recording)
    expected = expected_states(conversation, expect or ())
    base_url = url.removesuffix(AGENT_CARD_WELL_KNOWN_PATH)
    async with AsyncExitStack() as stack:
        try:
            # A proxy from the environment could not reach this machine's loopback.
            is_remote = urlsplit(url).hostname not in _LOOPBACK
            timeout = httpx.Timeout(None, connect=10)
            http = httpx.AsyncClient(headers=headers, timeout=timeout, trust_env=is_remote)
            await stack.enter_async_context(http)
            async with asyncio.timeout(time_limit):
                card = await A2ACardResolver(http, base_url).get_agent_card()
            bindings = ["JSONRPC", "HTTP+JSON"]
            config = ClientConfig(httpx_client=http, supported_protocol_bindings=bindings)
            client = await create_client(card, config)
        except Exception as error:
            raise _unreachable(url, error) from error
        again = _Rerun(conversation, client, card.capabilities.streaming, expected, compare)
        report = await again.run(time_limit)
    if failure := again.failure_to_connect():
        raise _unreachable(url, failure) from failure
    return report


def sendable(recording: Recording) -> Conversation:
    conversation = Conversation(recording)
    if not conversation.turns or any(turn.request is None for turn in conversation.turns):
        raise InvalidInputError(
            "The recording does not have the user's message for each of its tasks, so there is "
            "nothing to send."
        )
    return conversation


def _unreachable(url: str, error: BaseException) -> AgentUnreachableError:
    while isinstance(error, BaseExceptionGroup):
        error = error.exceptions[0]
    cause = str(error) or "it did not answer in time"
    return AgentUnreachableError(f"Cannot use the agent at {url}: {cause}")


class _Rerun:
    def __init__(
        self,
        conversation: Conversation,
        client: Client,
        streams: bool,
        expected: dict[str, TaskState],
        compare: Compare,
    ) -> None:
        self._streams = streams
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
            live = LiveTask(client, streams=streams)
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
                live.send(step, self._live_context(), self._ids())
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

    def failure_to_connect(self) -> Exception | None:
        """Unless something did come from the agent."""
        lives = [pair.live for pair in self._pairs.values()]
        refusal = next((live.refusal for live in lives if live.refusal), None)
        is_silent = not any(live.trace.marks for live in lives)
        return refusal if is_silent and isinstance(refusal, A2AClientError) else None

    def _unfinished(self) -> list[TaskComparison]:
        return [pair for pair in self._pairs.values() if pair.is_unfinished]

    def _ids(self) -> dict[str, str]:
        pairs = self._pairs.values()
        return {p.part.task_id: p.live.task_id for p in pairs if p.part and p.live.task_id}

    def _live_context(self) -> str | None:
        return next(filter(None, (pair.live.context_id for pair in self._pairs.values())), None)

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
