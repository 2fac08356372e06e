"""Writing several frames as one: all are stored, or none."""

import hashlib
from collections.abc import Iterator, Sequence
from contextlib import AsyncExitStack, contextmanager, suppress
from dataclasses import replace
from typing import Any

from eventstore.errors import (
    ConflictError,
    InvalidInputError,
    NotFoundError,
    StaleVersionError,
    TaskFinishedError,
)
from eventstore.log.append_codec import Outcome, is_accepted, raise_if_refused
from eventstore.log.task_cache import AppendRequest, CachedTask, Key
from eventstore.log.write import Writer, idempotency_of
from eventstore.model.events import Draft, Idempotency, Origin
from eventstore.model.limits import MAX_BATCH_CONTEXTS, MAX_BATCH_FRAMES, MAX_VERSION, check_range
from eventstore.model.protocol import frame_document


async def append_all(
    writer: Writer,
    origin: Origin,
    frames: Sequence[Any],
    *,
    expected_version: int | None,
    idempotency_key: str | None,
) -> list[Outcome]:
    """`expected_version` is the task's before the first frame."""
    wishes = _wishes(origin, frames, expected_version, idempotency_key)
    keys = sorted({wish.key for wish in wishes if wish.key})
    if expected_version is not None and (len(keys) != 1 or wishes[0].key is None):
        raise InvalidInputError("An expected version needs frames that are all of one task.")
    snapshots = {wish.key for wish in wishes if "task" in wish.frame}
    async with AsyncExitStack() as turns:
        for key in keys:
            await turns.enter_async_context(writer.tasks.turn(key))
        while True:
            # They run ahead of the log, so they go back only once it has all that they have.
            known = {key: writer.tasks.take(key, whole=key in snapshots) for key in keys}
            for key, task in known.items():
                if not task.version or (expected_version or 0) > task.version:
                    await task.catch_up(writer.log.reader, key)
            outcomes = await _try(writer, known, wishes)
            if outcomes is not None:
                break
        if all(outcome.verdict == "stored" for outcome in outcomes):
            for key, task in known.items():
                writer.tasks.keep(key, task)
        return outcomes


def _wishes(
    origin: Origin, frames: Sequence[Any], expected_version: int | None, key: str | None
) -> list[AppendRequest]:
    check_range("number of frames", len(frames), 1, MAX_BATCH_FRAMES)
    if expected_version is not None:
        check_range("expected version", expected_version, 0, MAX_VERSION)
    documents = []
    for number, frame in enumerate(frames):
        with _naming(number):
            documents.append(frame_document(frame))
    whole = idempotency_of(origin.owner, key, [origin.agent, origin.subject, documents])
    return [
        AppendRequest(
            origin,
            document,
            None if number else expected_version,
            whole and _key_of_frame(whole, number),
        )
        for number, document in enumerate(documents)
    ]


def _key_of_frame(whole: Idempotency, number: int) -> Idempotency:
    """The first has the caller's own, so that any other use of it is noticed."""
    derived = hashlib.sha256(whole.key + number.to_bytes(4)).digest()[:16]
    return replace(whole, key=derived) if number else whole


async def _try(
    writer: Writer, known: dict[Key, CachedTask], wishes: list[AppendRequest]
) -> list[Outcome] | None:
    """None if a task has moved on from what is known of it."""
    before = {key: task.version for key, task in known.items()}
    drafts: list[Draft] = []
    problems: list[InvalidInputError | None] = []
    for number, wish in enumerate(wishes):
        with _naming(number):
            task = known[wish.key] if wish.key else None
            draft, problem = task.draft(wish) if task else (wish.loose_draft(), None)
        if task and draft.payload and not task.has_ended:
            task.advance([draft.payload])
        # Postgres stores nothing of a batch in which it finds a version that no task has.
        drafts.append(replace(draft, expected_version=MAX_VERSION) if problem else draft)
        problems.append(problem)
    check_range("number of contexts", len({d.context_id for d in drafts}), 1, MAX_BATCH_CONTEXTS)

    # Contexts are locked in one order, so that two batches cannot wait for each other.
    order = sorted(range(len(drafts)), key=lambda number: drafts[number].context_id)
    answers = dict(zip(order, await writer.log.commit_all([drafts[n] for n in order]), strict=True))
    outcomes = [answers[number] for number in range(len(drafts))]
    for number, (wish, draft, outcome) in enumerate(zip(wishes, drafts, outcomes, strict=True)):
        if is_accepted(draft, outcome):
            continue
        with _naming(number):
            if outcome.verdict == "stale" and wish.is_stale_at(outcome.version):
                expected = wish.expected_version or 0
                raise StaleVersionError(draft.task_id or "", expected, outcome.version)
            if wish.key and outcome.verdict in ("stale", "finished"):
                stored = sum(
                    earlier.key == wish.key and answer.verdict == "stored"
                    for earlier, answer in zip(wishes[:number], outcomes, strict=False)
                )
                if outcome.version - stored != before[wish.key]:
                    return None
                if outcome.verdict == "finished" and not stored:
                    # The task had ended before this batch, so this is a late write to record.
                    with suppress(TaskFinishedError):
                        await writer.log.commit(replace(draft, idempotency=None))
            if outcome.verdict == "stale" and (problem := problems[number]):
                raise problem
            raise_if_refused(draft, outcome)
    return [o._replace(verdict="unchanged") if o.verdict == "finished" else o for o in outcomes]


@contextmanager
def _naming(number: int) -> Iterator[None]:
    try:
        yield
    except (InvalidInputError, ConflictError, NotFoundError) as error:
        error.args = (f"Nothing was stored, because of frame {number + 1}: {error}",)
        raise
