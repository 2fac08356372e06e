"""The inside of an open store, for the rest of this package: its log, and writes by any origin."""

import os
import socket
from collections.abc import Sequence
from dataclasses import astuple, replace
from functools import cache
from typing import Any

from eventstore.commands.cancel import cancel_task
from eventstore.errors import InvalidInputError, StaleVersionError
from eventstore.log.log import Log
from eventstore.log.read import read_task
from eventstore.log.write import Writer, idempotency_of
from eventstore.log.write_all import append_all
from eventstore.model.drafts import Cause
from eventstore.model.events import Appended, Origin
from eventstore.model.lifecycle import TaskState
from eventstore.model.protocol import frame_document


@cache
def this_process() -> str:
    return f"{socket.gethostname()}:{os.getpid()}"


# A store that is made before a server forks has several processes.
os.register_at_fork(after_in_child=this_process.cache_clear)


class Opened:
    def __init__(self, log: Log) -> None:
        self.log = log
        self.writer = Writer(log)

    async def append(
        self, origin: Origin, frame: Any, expected_version: int | None, key: str | None
    ) -> Appended:
        document = frame_document(frame)
        outcome = await self.writer.append(
            origin,
            document,
            expected_version=expected_version,
            idempotency=idempotency_of(origin.owner, key, [origin.agent, origin.subject, document]),
        )
        return outcome.appended()

    async def append_all(
        self, origin: Origin, frames: Sequence[Any], expected_version: int | None, key: str | None
    ) -> list[Appended]:
        outcomes = await append_all(
            self.writer, origin, frames, expected_version=expected_version, idempotency_key=key
        )
        return [outcome.appended() for outcome in outcomes]

    async def put(
        self,
        origin: Origin,
        task_id: str,
        task: Any,
        expected_version: int | None,
        key: str | None,
        *,
        must_exist: bool,
    ) -> Appended:
        if not isinstance(task, dict) or task.get("id") != task_id:
            raise InvalidInputError(f"The snapshot must be a Task whose id is {task_id[:255]!r}.")
        # A cancel is exempt from the version, but not from whether there is to be a task at all.
        status = task.get("status")
        is_cancel = isinstance(status, dict) and status.get("state") == TaskState.CANCELED
        if must_exist or (is_cancel and expected_version is not None):
            head = await read_task(self.log.reader, origin.owner, task_id, after=None)
            is_retry = head and key and head.state == TaskState.CANCELED
            if (head is None) != (expected_version == 0) and not is_retry:
                expected = 1 if expected_version is None else expected_version
                raise StaleVersionError(task_id, expected, head.version if head else 0)
        return await self.append(origin, {"task": task}, expected_version, key)

    async def cancel(
        self,
        origin: Origin,
        task_id: str,
        cause: Cause,
        expected_version: int | None = None,
        key: str | None = None,
    ) -> Appended:
        outcome = await cancel_task(
            self.log,
            replace(origin, more={"replica": this_process(), **origin.more}),
            task_id,
            cause,
            expected_version=expected_version,
            idempotency=idempotency_of(origin.owner, key, ["cancel", task_id, astuple(cause)]),
        )
        return outcome.appended()
