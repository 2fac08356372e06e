"""Canceling a task that has worked for too long."""

from contextlib import suppress
from dataclasses import replace
from datetime import timedelta

from eventstore.a2a.handler.config import HandlerConfig
from eventstore.a2a.handler.outages import through_outages
from eventstore.a2a.origins import reaper_origin
from eventstore.commands.cancel import cancel_task
from eventstore.errors import ConflictError, TaskNotFoundError
from eventstore.model.drafts import Cause
from eventstore.model.events import Origin
from eventstore.model.times import format_duration


async def cancel_for_time(config: HandlerConfig, worker: Origin, task_id: str) -> None:
    """The cancel has the subject and the terms of the worker's own writes."""
    origin = reaper_origin(config.view, worker.owner, cancelCode="timeLimit")
    origin = replace(origin, subject=worker.subject, terms=worker.terms)
    limit = format_duration(timedelta(seconds=config.time_limit or 0))
    cause = Cause(f"It ran past its time limit of {limit}.")
    with suppress(ConflictError, TaskNotFoundError):
        await through_outages(config.log, lambda log: cancel_task(log, origin, task_id, cause))
