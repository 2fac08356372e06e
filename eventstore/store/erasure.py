"""Redaction, holds and retention, and the record of what administrators did."""

import os
from datetime import datetime, timedelta
from pathlib import Path

from eventstore.commands import holds, retention, saved_redactions
from eventstore.commands.holds import Hold
from eventstore.commands.namesakes import owner_of_subject
from eventstore.commands.redact import RedactionReport
from eventstore.commands.redact_request import RedactionTarget, redact_once
from eventstore.commands.retention import RetentionReport, RetentionRule
from eventstore.commands.saved_redactions import ReappliedRedactions
from eventstore.ledger.administration import Act, list_acts
from eventstore.model.events import Actor, Origin
from eventstore.model.pages import Page
from eventstore.model.times import Dates
from eventstore.store.connection import Connected


class Erasing(Connected):
    async def redact(
        self,
        *,
        reason: str,
        task_id: str | None = None,
        context_id: str | None = None,
        subject: str | None = None,
        older_than: timedelta | datetime | None = None,
        whole_owner: bool = False,
        owner: str | None = "",
        actor: Actor | None = None,
        dry_run: bool = False,
        expected_version: int | None = None,
        idempotency_key: str | None = None,
        with_delegated: bool = False,
        dates: Dates = "recorded",
        all_owners: bool = False,
    ) -> RedactionReport:
        """Remove for good the content of one task, context, subject or owner, or all that is old.

        `older_than` is an age or a time. For that, `owner=None` reaches every owner's. For a
        subject it finds the owner, and refuses if there are several, unless `all_owners` is set.
        `with_delegated` also takes the tasks that worked for a task, a context or a subject.
        """
        origin = Origin("", self._agent, actor or Actor("operator"))
        log = await self._open()
        owner = await owner_of_subject(log, subject, owner, all_owners=all_owners)
        target = RedactionTarget(
            owner, task_id, context_id, subject, older_than, whole_owner, dates
        )
        return await redact_once(
            log,
            origin,
            target,
            reason,
            dry_run=dry_run,
            with_delegated=with_delegated,
            expected_version=expected_version,
            idempotency_key=idempotency_key,
        )

    async def save_redactions(self, file: str | os.PathLike[str]) -> int:
        """Add all redactions to a file that has no content and no names. Gives how many are new."""
        return await saved_redactions.save_redactions(await self._open(), Path(file))

    async def reapply_redactions(
        self, file: str | os.PathLike[str], *, actor: Actor | None = None, dry_run: bool = False
    ) -> ReappliedRedactions:
        """After a restore, remove again what the redactions in that file had removed."""
        log, origin = await self._open(), Origin("", self._agent, actor or Actor("operator"))
        return await saved_redactions.reapply_redactions(log, origin, Path(file), dry_run=dry_run)

    async def add_hold(
        self,
        *,
        reason: str,
        context_id: str | None = None,
        subject: str | None = None,
        whole_owner: bool = False,
        owner: str | None = "",
        actor: Actor | None = None,
    ) -> list[Hold]:
        """Stop every redaction of a context, a subject or an owner, until the hold is released.

        For a subject, `owner=None` places one for each owner who has such a subject.
        """
        return await holds.add_hold(
            await self._open(),
            actor or Actor("operator"),
            reason,
            owner=owner,
            context_id=context_id,
            subject=subject,
            whole_owner=whole_owner,
        )

    async def holds(self, *, owner: str | None = "") -> list[Hold]:
        """The legal holds that are in force. `owner=None` lists every owner's."""
        return await holds.list_holds(await self._open(), owner)

    async def release_hold(
        self,
        hold_id: str,
        *,
        owner: str | None = None,
        reason: str | None = None,
        actor: Actor | None = None,
    ) -> Hold:
        """End a hold. With `owner`, it must be that owner's."""
        log = await self._open()
        return await holds.release_hold(log, actor or Actor("operator"), hold_id, owner, reason)

    async def set_retention(
        self,
        *,
        owner: str | None,
        redact_after: timedelta | None,
        agent: str | None = None,
        hide_after: timedelta | None = None,
        dates: Dates = "recorded",
        actor: Actor | None = None,
    ) -> RetentionRule:
        """Store the rule for an owner and an agent, where None is any. An age of None is never."""
        log, by = await self._open(), actor or Actor("operator")
        return await retention.set_rule(log, by, owner, agent, redact_after, hide_after, dates)

    async def remove_retention(
        self, *, owner: str | None, agent: str | None = None, actor: Actor | None = None
    ) -> RetentionRule:
        """Remove that rule. The next less specific one then applies."""
        log = await self._open()
        return await retention.remove_rule(log, actor or Actor("operator"), owner, agent)

    async def retention_rules(self, *, owner: str | None = "") -> list[RetentionRule]:
        """The rules that may apply to an owner, or with `owner=None` all of them."""
        return await retention.list_rules(await self._open(), owner)

    async def apply_retention(
        self, *, owner: str | None, actor: Actor | None = None, dry_run: bool = False
    ) -> RetentionReport:
        """Hide and redact what the rules say is due, of one owner or all. Holds are passed over."""
        origin = Origin("", self._agent, actor or Actor("operator"))
        return await retention.apply_rules(await self._open(), origin, owner, dry_run=dry_run)

    async def acts(
        self,
        *,
        owner: str | None = "",
        topic: str | None = None,
        after: datetime | None = None,
        limit: int = 50,
        cursor: str | None = None,
    ) -> Page[Act]:
        """What administrators did about an owner, newest first. `owner=None` gives all they did.

        The topics are token, hold, retention, key and export.
        """
        return await list_acts(await self._open(), owner, topic, after, limit, cursor)
