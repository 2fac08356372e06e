"""The inside of an open store, for the rest of this package: its log, and writes by any origin."""

import os
import socket
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from eventstore.errors import InvalidInputError, StaleVersionError
from eventstore.log import endings
from eventstore.log.log import Log
from eventstore.log.read import read_task
from eventstore.log.write import Writer, idempotency_of
from eventstore.log.write_all import append_all
from eventstore.model.drafts import Cause
from eventstore.model.events import Appended, Origin
from eventstore.model.protocol import frame_document


def this_process() -> str:
    return f"{socket.gethostname()}:{os.getpid()}"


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
            idempotency=idempotency_of(origin.owner, key, document),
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
        if must_exist and not await read_task(self.log.reads, origin.owner, task_id, after=None):
            raise StaleVersionError(task_id, 1, 0)
        return await self.append(origin, {"task": task}, expected_version, key)

    async def cancel(
        self,
        origin: Origin,
        task_id: str,
        reason: str | None,
        superseded_by: str | None,
        expected_version: int | None = None,
        key: str | None = None,
    ) -> Appended:
        outcome = await endings.cancel(
            self.log,
            replace(origin, more={"replica": this_process(), **origin.more}),
            task_id,
            Cause(reason, superseded_by),
            expected_version=expected_version,
            idempotency=idempotency_of(
                origin.owner, key, ["cancel", task_id, reason, superseded_by]
            ),
        )
        return outcome.appended()
