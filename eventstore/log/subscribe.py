"""Following a task."""

import asyncio
from collections.abc import AsyncGenerator, Callable
from contextlib import aclosing
from functools import partial
from typing import Any, NamedTuple

from eventstore.capacity.budget import LARGE
from eventstore.capacity.offload import size_of
from eventstore.log.log import Log
from eventstore.log.read_tasks import Change, read_changes, read_task
from eventstore.log.topic import Watch
from eventstore.model.damage import reading_payloads
from eventstore.model.document import Document
from eventstore.model.fold import Fold
from eventstore.model.lifecycle import TERMINAL
from eventstore.model.merging import is_patched
from eventstore.model.snapshots import apply_as_frames, carrying_messages, plain_frames


async def follow_changes(
    log: Log,
    owner: str,
    task_id: str,
    after: int,
    *,
    agent: str | None = None,
    until: asyncio.Future[int] | None = None,
    look_first: bool = True,
) -> AsyncGenerator[Change, None]:
    """Each version above `after`, once and in order, until the task ends or is hidden.

    It also ends at the version that `until` comes to hold. A page is read only when the reader has
    taken the last, so a slow one holds a page and an inbox at most. `look_first` is as in
    `await_ending`.
    """
    with log.notifications.watch(owner, task_id, after) as watch:
        watch.must_read = look_first
        if until is not None:
            until.add_done_callback(lambda _: watch.woken.set())
        while True:
            # Cleared before the read: a write that the read misses will set it again.
            watch.woken.clear()
            last = until.result() if until is not None and until.done() else None
            if last is not None and after >= last:
                return
            changes = _from_inbox(watch, after)
            if agent is not None and any(change.agent != agent for change in changes):
                # Only Postgres knows whether the two names are one agent's.
                changes, watch.must_read = [], True
            if not changes and (watch.must_read or last is not None):
                watch.must_read = False
                read = partial(read_changes, log.untimed, owner, task_id, after, agent=agent)
                # No notification need have told of the version that `until` holds.
                reading = read() if last is not None else watch.topic.share((agent, after), read)
                changes, is_over, has_more = await reading
                watch.must_read |= has_more
                if is_over and not changes:
                    return
                watch.must_read |= is_over
            for change in changes:
                after = watch.version = change.version
                yield change
                if change.state in TERMINAL:
                    return
            if not changes:
                await watch.woken.wait()


def _from_inbox(watch: Watch, after: int) -> list[Change]:
    changes: list[Change] = []
    while watch.inbox:
        change, _ = watch.inbox.popleft()
        if change.version == after + len(changes) + 1:
            changes.append(change)
        elif change.version > after:
            watch.must_read = True
    return changes


class Ending(NamedTuple):
    version: int
    state: str


async def await_ending(
    log: Log, owner: str, task_id: str, *, look_first: bool, seen: Callable[[], int]
) -> Ending:
    """Wait until the task has ended or been hidden. Chunks do not wake this.

    Without `look_first`, it may take a poll to notice an ending that came before the call. `seen`
    gives a version that the task is known to have reached. If it is missed after that, it has ended
    and its owner has been erased, so the ending has no state.
    """
    with log.notifications.watch(owner, task_id, None) as watch:
        if look_first:
            watch.wake()
        while True:
            await watch.woken.wait()
            watch.woken.clear()
            for change, _ in watch.inbox:
                return Ending(change.version, change.state)
            version = seen()
            head = await log.group_read.read_task(owner, task_id, after=None)
            if head is None and version:
                return Ending(version, "")
            if head is not None and (head.hidden or head.state in TERMINAL):
                return Ending(head.version, head.state)


class Version(NamedTuple):
    number: int
    frames: list[Document]
    """What a client is to be sent for it, as the agent sent it. There is one at least."""
    request: str | None
    """As in `Change`."""
    is_large: bool


async def follow_frames(
    log: Log, owner: str, task_id: str, after: int, *, with_messages: bool = False, **options: Any
) -> AsyncGenerator[Version, None]:
    """The task if it is new, and then only updates.

    A follow-up message is no frame: a Message or a waiting Task would end the client's stream.
    `with_messages` puts it into the metadata of the next update.
    """
    # Only a patch needs the whole task to become frames, so it is not loaded before one comes.
    folded: Fold | None = None
    messages: list[Document] = []
    changes = follow_changes(log, owner, task_id, after, **options)
    async with aclosing(changes):
        async for version, _, _, payload, request in changes:
            if "files" in payload:
                # One event's files at a time, however many a page names.
                payload = await log.untimed.attach(owner, payload) or {}
            if is_patched(payload) and folded is None:
                earlier = await read_task(log.untimed, owner, task_id, version=version - 1)
                folded = Fold(earlier.task() if earlier else None)
            if with_messages and "message" in payload.get("frame", ()):
                messages.append(payload["frame"]["message"])
            with reading_payloads(task_id):
                frames = apply_as_frames(folded, payload) if folded else plain_frames(payload)
            is_large = size_of(frames if folded else payload) >= LARGE
            if frames and messages:
                frames[0], messages = carrying_messages(frames[0], messages), []
            if frames:
                yield Version(version, frames, request, is_large)
