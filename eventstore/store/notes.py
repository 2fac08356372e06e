"""Remarks on the record. A note is a later event, and changes nothing that it speaks of."""

from dataclasses import replace

from eventstore.audit.timeline import event_at, locate_task
from eventstore.errors import ContextNotFoundError, InvalidInputError, NotFoundError
from eventstore.model.append_request import idempotency_of
from eventstore.model.events import Actor, Draft, EventType, Note
from eventstore.model.limits import check_not_blank, check_range
from eventstore.store.connection import Connected


class Noting(Connected):
    async def note(
        self,
        text: str,
        *,
        task_id: str | None = None,
        context_id: str | None = None,
        event: int | None = None,
        reply_to: int | None = None,
        owner: str = "",
        actor: Actor | None = None,
        expected_version: int | None = None,
        idempotency_key: str | None = None,
    ) -> Note:
        """Remark on a task or a context. `event` and `reply_to` are sequence numbers in it."""
        log, origin = await self._open(), self._operator(actor, owner)
        check_not_blank("note", text)
        if (task_id is None) == (context_id is None):
            raise InvalidInputError("A note is on a task or on a context: name one of them.")
        if expected_version is not None and task_id is None:
            raise InvalidInputError("A context has no version to expect.")
        asked = ["note", text, task_id, context_id, event, reply_to]
        first = 1
        if task_id is not None:
            context_id, first, _ = await locate_task(log.untimed, owner, task_id)
        context_id = context_id or ""
        # A first event is a landmark, so a note can be written while the archive is away.
        anchor = await event_at(log.untimed._replace(with_archive=False), owner, context_id, first)
        if anchor is None:
            raise ContextNotFoundError(context_id, owner)

        links = {}
        for link, sequence in (("replyTo", reply_to), ("about", event)):
            if sequence is None:
                continue
            check_range("event's sequence number", sequence, 1, 2**62)
            target = await event_at(log.untimed, owner, context_id, sequence)
            if target is None or task_id not in (None, target.task_id):
                place_name = f"Task {task_id!r}" if task_id else f"Context {context_id!r}"
                raise NotFoundError(
                    f"{place_name} has no event {sequence}. `log` lists its events."
                )
            if link == "replyTo" and target.type != EventType.NOTE:
                raise InvalidInputError(f"Event {sequence} is a {target.type}, and not a note.")
            # It stands with the task that it speaks of, and so is redacted with it.
            links[link], task_id, anchor = sequence, target.task_id, target

        origin = replace(origin, agent=anchor.agent) if task_id else origin
        draft = Draft(origin, EventType.NOTE, context_id, task_id, {"text": text}, links=links)
        idempotency = idempotency_of(owner, idempotency_key, asked)
        draft = replace(draft, expected_version=expected_version, idempotency=idempotency)
        stored = await event_at(
            log.untimed, owner, context_id, (await log.commit(draft)).sequence or 0
        )
        assert stored is not None
        return Note.of(stored)
