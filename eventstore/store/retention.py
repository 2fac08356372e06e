"""Retention rules: storing them, and applying them."""

import asyncio
import os
from datetime import datetime, timedelta
from typing import Any

from pydantic import Field

from eventstore.archiving.run import ArchiveReport, archive_history
from eventstore.commands.cancel import hide_task
from eventstore.commands.erasure import Erasure, erase
from eventstore.commands.receipt import RedactionReport
from eventstore.commands.redaction_scopes import Cutoff, Cutoffs, Scope
from eventstore.commands.sql import SQL
from eventstore.errors import InvalidInputError, NotFoundError
from eventstore.ledger.administration import record_act
from eventstore.log.log import Log
from eventstore.log.places import place_at
from eventstore.log.read_owners import owner_digest
from eventstore.model.ages import Age, cutoff, format_age, months_and_rest, parse_age
from eventstore.model.document import Document
from eventstore.model.events import OPERATOR, Actor, EventType, Instant, Origin, Record
from eventstore.model.limits import check_name
from eventstore.model.times import Dates, check_dates
from eventstore.store.connection import Connected

_REASON = "Retention rule"


class RetentionRule(Record):
    owner: str | None
    """None for every owner."""
    agent: str | None
    redact_after: str | None
    """From a task's end, such as `7y` or `30d`. None keeps its content."""
    hide_after: str | None
    redact_after_seconds: float | None
    """Years and months are as long as those that have just passed."""
    hide_after_seconds: float | None
    dates: Dates
    archive_after: str | None = None
    """Only the rule for every owner and agent has one."""
    archive_to: str | None = None
    """It is left out of one owner's list of rules."""
    set_at: Instant
    set_by: Actor
    database_role: str


class RetentionReport(Record):
    rules: int
    redacted: RedactionReport
    hidden: int
    """Tasks that servers no longer see."""
    not_hidden: int
    """Those that were due to be, and that legal holds kept."""
    holds: list[str] = Field(default_factory=list)
    """The ids of all the holds that kept anything."""
    archived: ArchiveReport | None = None
    """None unless the rules of every owner were applied, and they ask for it."""


class Retaining(Connected):
    async def set_retention(
        self,
        *,
        owner: str | None,
        redact_after: Age | None,
        agent: str | None = None,
        hide_after: Age | None = None,
        dates: Dates = "recorded",
        archive_after: Age | None = None,
        archive_to: str | os.PathLike[str] | None = None,
        actor: Actor | None = None,
    ) -> RetentionRule:
        """Store the rule for an owner and an agent, where None is any. An age of None is never."""
        log = await self._open()
        ages = _stated("redact", redact_after) | _stated("hide", hide_after)
        ages |= _archiving(archive_after, archive_to, is_for_all=(owner, agent) == (None, None))
        facts = await _key(log, owner, agent) | ages | {"dates": check_dates(dates)}
        await record_act(log, EventType.RETENTION_SET, actor or OPERATOR, facts)
        return await self._rule_for(owner, agent)

    async def remove_retention(
        self, *, owner: str | None, agent: str | None = None, actor: Actor | None = None
    ) -> RetentionRule:
        """Remove that rule. The next less specific one then applies."""
        log, rule = await self._open(), await self._rule_for(owner, agent)
        key = await _key(log, owner, agent)
        await record_act(log, EventType.RETENTION_REMOVED, actor or OPERATOR, key)
        return rule

    async def retention_rules(self, *, owner: str | None = "") -> list[RetentionRule]:
        """The rules that may apply to an owner, or with `owner=None` all of them."""
        log = await self._open()
        rules = list(map(_rule, await log.bulk.db.records(SQL["rules"])))
        if owner is None:
            return rules
        # Rules for all count too, but not those for agents that only others have.
        named = [rule.agent for rule in rules if rule.owner is None and rule.agent is not None]
        used = await log.bulk.db.rows(SQL["agents_used"], [named, check_name("owner", owner)])
        agents = {None, *(agent for (agent,) in used)}
        theirs = [r for r in rules if r.owner == owner or (r.owner is None and r.agent in agents)]
        return [r.model_copy(update={"archive_to": None}) if r.archive_to else r for r in theirs]

    async def apply_retention(
        self, *, owner: str | None, actor: Actor | None = None, dry_run: bool = False
    ) -> RetentionReport:
        """Hide and redact what the rules say is due, of one owner or all. Holds are passed over.

        For all, it then archives what is due.
        """
        log, origin = await self._open(), self._operator(actor)
        only = None if owner is None else await _digest_of(log, owner)
        rows = await log.bulk.db.records(SQL["rules"])
        rows = [row for row in rows if only is None or row["owner_digest"] in (None, only)]
        hidden, held = await _hide(log, origin, only, _cutoffs(rows, "hide"), dry_run=dry_run)
        cutoffs = _cutoffs(rows, "redact")
        scopes = [Scope("retention", only, cutoffs=cutoffs)] if _has_any(cutoffs) else []
        redacted = await erase(log, origin, scopes, Erasure(_REASON, dry_run, is_attempt=False))
        return RetentionReport(
            rules=len(rows),
            redacted=redacted,
            hidden=hidden,
            not_hidden=len(held),
            holds=sorted({*held, *redacted.holds}),
            archived=await _archive(log, origin, rows, dry_run=dry_run) if owner is None else None,
        )

    async def _rule_for(self, owner: str | None, agent: str | None) -> RetentionRule:
        for rule in await self.retention_rules(owner=owner):
            if (rule.owner, rule.agent) == (owner, agent):
                return rule
        raise NotFoundError("There is no such rule. `eventstore retention list` shows them.")


def _stated(action: str, age: Age | None) -> Document:
    """A rule's facts have an age in seconds or, if it has months, as text."""
    if age is None:
        return {}
    months, rest = months_and_rest(age)
    if months:
        return {f"{action}After": format_age(age)}
    return {f"{action}AfterSeconds": rest.total_seconds()}


def _archiving(age: Age | None, to: str | os.PathLike[str] | None, *, is_for_all: bool) -> Document:
    if age is None and to is None:
        return {}
    if age is None or to is None:
        raise InvalidInputError("A rule that archives needs both an age and a place.")
    if not is_for_all:
        raise InvalidInputError(
            "Only the rule for every owner and agent can archive, since each of the archive's "
            "files has a range of the whole log."
        )
    return _stated("archive", age) | {"archiveTo": place_at(os.fspath(to)).url}


def _age(row: dict[str, Any], action: str) -> Age | None:
    if text := row["facts"].get(f"{action}After"):
        return parse_age(text)
    seconds = row["facts"].get(f"{action}AfterSeconds")
    return None if seconds is None else timedelta(seconds=seconds)


def _cutoffs(rows: list[dict[str, Any]], action: str) -> Cutoffs:
    def before(row: dict[str, Any]) -> datetime | None:
        age = _age(row, action)
        return None if age is None else cutoff(row["now"], age)

    return Cutoffs({(r["owner_digest"], r["agent"]): Cutoff(before(r), r["dates"]) for r in rows})


def _has_any(cutoffs: Cutoffs) -> bool:
    return any(cutoff.before for cutoff in cutoffs.values())


async def _hide(
    log: Log, origin: Origin, only: bytes | None, cutoffs: Cutoffs, *, dry_run: bool
) -> tuple[int, list[str]]:
    """How many tasks were due, and the hold of each that was passed over."""
    hidden, held = 0, []
    wanted = {"owner": only, "before": cutoffs.latest(), "after_task": "", "after_owner": b""}
    while _has_any(cutoffs) and (rows := await log.bulk.db.records(SQL["ended_tasks"], wanted)):
        due = []
        for row in rows:
            before, dates = cutoffs.of_task(row["owner"], row["agent"], row["claimed_by"])
            if before and row[f"{dates}_at"] < before:
                if row["hold"]:
                    held.append(row["hold"])
                else:
                    due.append(row)
        hidden += len(due)
        if not dry_run:
            origins = [Origin(row["owner_name"], row["agent"], origin.actor) for row in due]
            await asyncio.gather(
                *(
                    hide_task(log, one, row["task_id"])
                    for one, row in zip(origins, due, strict=True)
                )
            )
        wanted |= {"after_task": rows[-1]["task_id"], "after_owner": rows[-1]["owner"]}
    return hidden, held


async def _archive(
    log: Log, origin: Origin, rows: list[dict[str, Any]], *, dry_run: bool
) -> ArchiveReport | None:
    rule = next((row for row in rows if row["owner_digest"] is row["agent"] is None), None)
    if rule is None or (age := _age(rule, "archive")) is None:
        return None
    place = rule["facts"]["archiveTo"]
    return await archive_history(log, origin.actor, age, place, dry_run=dry_run, progress=None)


async def _key(log: Log, owner: str | None, agent: str | None) -> dict[str, Any]:
    digest = None if owner is None else await _digest_of(log, owner)
    return {"owner": digest, "agent": agent and check_name("agent", agent)}


async def _digest_of(log: Log, owner: str) -> bytes:
    """A rule for a mistyped name would keep nothing from the rule for all."""
    if digest := await owner_digest(log.bulk.db, owner):
        return digest
    raise NotFoundError(f"Owner {owner!r} has neither a task nor a token here.")


def _rule(row: dict[str, Any]) -> RetentionRule:
    fields = row | {"set_by": Actor(row["actor_kind"], row["actor"] or "")}
    for action in ("redact", "hide"):
        text = seconds = None
        if (age := _age(row, action)) is not None:
            text, seconds = format_age(age), (row["now"] - cutoff(row["now"], age)).total_seconds()
        fields |= {f"{action}_after": text, f"{action}_after_seconds": seconds}
    if (age := _age(row, "archive")) is not None:
        fields |= {"archive_after": format_age(age), "archive_to": row["facts"]["archiveTo"]}
    return RetentionRule.model_validate(fields)
