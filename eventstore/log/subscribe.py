"""Following a task."""

from collections.abc import AsyncGenerator
from contextlib import aclosing

from eventstore.log.log import Log
from eventstore.log.read import Change, read_changes, read_task
from eventstore.model.document import Document
from eventstore.model.fold import Fold
from eventstore.model.lifecycle import TERMINAL
from eventstore.model.snapshots import updates_between


async def follow_changes(
    log: Log, owner: str, task_id: str, after: int, *, agent: str
) -> AsyncGenerator[Change, None]:
    """Each version above `after`, once and in order, until the task ends or is hidden.

    A page is read only when the reader has taken the last, so a slow one holds one page at most.
    """
    with log.hints.watch(owner, task_id, after) as watch:
        is_ours = False
        while True:
            # Cleared before the read: a write that the read misses will set it again.
            watch.woken.clear()
            changes = (
                await read_changes(log.reads, owner, task_id, watch.version) if is_ours else []
            )
            for change in changes:
                watch.version = change.version
                yield change
                if change.state in TERMINAL:
                    return
            if changes:
                continue
            head = await read_task(log.reads, owner, task_id, after=None)
            if head is not None:
                is_ours = head.agent == agent
                if is_ours and head.version > watch.version:
                    continue
                if not is_ours or head.hidden or head.state in TERMINAL:
                    return
            await watch.woken.wait()


async def follow_frames(
    log: Log, owner: str, task_id: str, after: int, *, agent: str
) -> AsyncGenerator[tuple[int, Document], None]:
    """What a client is to be sent for each version: the task if it is new, then only updates.

    A follow-up message yields nothing. A Message or a waiting Task would end the client's stream.
    """
    # Only a patch needs the whole task to be told as frames, so it is not loaded before one comes.
    folded: Fold | None = None
    async with aclosing(follow_changes(log, owner, task_id, after, agent=agent)) as changes:
        async for version, _, payload in changes:
            frame = payload.get("frame")
            frames = [frame] if frame and "message" not in frame else []
            if "patch" in payload:
                if folded is None:
                    earlier = await read_task(log.reads, owner, task_id, version=version - 1)
                    folded = Fold(earlier.task() if earlier else None)
                folded.apply({"frame": frame})
                before = folded.snapshot()
                folded.apply({"patch": payload["patch"]})
                # A status update may be the stream's last frame, so it goes after the rest.
                frames = sorted(
                    frames + updates_between(before, folded.snapshot()),
                    key=lambda update: "statusUpdate" in update,
                )
            elif folded is not None:
                folded.apply(payload)
            for update in frames:
                yield version, update
