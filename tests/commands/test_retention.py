import json
from datetime import UTC, datetime, timedelta

import pytest
from dateutil.relativedelta import relativedelta

from eventstore import Actor
from eventstore.errors import InvalidInputError, NotFoundError
from eventstore.model.append_request import AppendRequest
from eventstore.model.events import Origin
from eventstore.store import open_log
from tests.support.cli import Cli
from tests.support.customers import finished, payloads_left, said
from tests.support.frames import chunk, record, status, task

NOW, YEAR = timedelta(0), timedelta(days=365)


async def marked(store, mark):
    return {t.task_id for t in (await store.tasks(owner=None)).items if getattr(t, mark)}


async def test_the_most_specific_rule_applies(store):
    for owner in ("acme", "globex", "initech"):
        for agent in ("triage", "billing"):
            name = f"{owner}-{agent}"
            await finished(store, name, "c", "words", owner=owner, agent=agent)
    await store.append(task("open"), owner="initech", agent="billing")
    await store.set_retention(owner=None, redact_after=NOW)
    await store.set_retention(owner=None, agent="triage", redact_after=YEAR, hide_after=NOW)
    await store.set_retention(owner="acme", redact_after=None)
    await store.set_retention(owner="globex", redact_after=YEAR)
    await store.set_retention(owner="globex", agent="triage", redact_after=NOW, hide_after=NOW)
    plan = await store.apply_retention(owner=None, dry_run=True)
    assert await marked(store, "redacted") == await marked(store, "hidden") == set()
    done = await store.apply_retention(owner=None)
    assert [(r.rules, r.redacted.tasks, r.hidden) for r in (plan, done)] == [(5, 2, 2)] * 2
    assert await marked(store, "redacted") == {"globex-triage", "initech-billing"}
    assert await marked(store, "hidden") == {"globex-triage", "initech-triage"}

    await store.remove_retention(owner="acme")
    await store.set_retention(owner="globex", redact_after=NOW)
    assert [(r.owner, r.agent) for r in await store.retention_rules(owner="acme")] == [
        (None, None),
        (None, "triage"),
    ]
    await store.apply_retention(owner="acme")
    assert await marked(store, "redacted") == {"globex-triage", "initech-billing", "acme-billing"}
    assert (await store.verify()).ok


async def test_messages_without_a_task_go_by_their_own_agents_rule(store, sql, key, tmp_path):
    for text, agent in (("old one", "brief"), ("kept", "lasting"), ("old two", "brief")):
        await store.append(said(text), agent=agent)
    await store.set_retention(owner=None, agent="brief", redact_after=NOW)
    assert (await store.apply_retention(owner=None)).redacted.payloads == 2
    assert ("old" in payloads_left(sql), "kept" in payloads_left(sql)) == (False, True)
    assert (await store.export("chat", key_file=key.file, output=tmp_path / "bundle")).ok


async def test_a_note_on_a_context_lasts_as_long_as_its_agents_work(store, sql):
    for agent in ("legal", "triage"):
        await finished(store, agent, agent, "words", agent=agent)
        await store.note(f"on {agent}", context_id=agent)
    await store.set_retention(owner=None, agent="triage", redact_after=NOW)
    await store.apply_retention(owner=None)
    assert "on triage" not in payloads_left(sql)
    await store.set_retention(owner=None, agent="legal", redact_after=None)
    await store.set_retention(owner=None, redact_after=NOW)
    await store.apply_retention(owner=None)
    assert "on legal" in payloads_left(sql)


async def test_what_is_held_is_neither_hidden_nor_redacted(store):
    for name in ("held", "free"):
        await finished(store, name, name, "words")
    [hold] = await store.add_hold(context_id="held", reason="Case 1")
    await store.set_retention(owner=None, redact_after=NOW, hide_after=NOW)
    report = await store.apply_retention(owner=None)
    assert (report.hidden, report.not_hidden, report.redacted.held) == (1, 1, 1)
    assert report.holds == [hold.id]
    assert await marked(store, "redacted") == await marked(store, "hidden") == {"free"}
    assert [h.reason for h in await store.holds()] == ["Case 1"]


async def test_a_rule_for_a_mistyped_owner_is_refused(store):
    await record(store, task(), owner="acme")
    for call, error in [
        (store.set_retention(owner="acne", redact_after=None), NotFoundError),
        (store.set_retention(owner="acme", redact_after=-YEAR), InvalidInputError),
        (store.set_retention(owner="acme", redact_after=YEAR, dates="own"), InvalidInputError),
        (store.remove_retention(owner="acme"), NotFoundError),
    ]:
        with pytest.raises(error):
            await call
    assert (await store.apply_retention(owner=None)).rules == 0


@pytest.fixture
async def imported(store, url, tmp_path):
    """Two tasks of 2020, one with no time on its ending, and the ending of a live one."""
    frames = []
    for name, at in (("old", "2020-01-02T00:00:00Z"), ("undated", None)):
        frames += [task(name, name), status("working", name, at="2020-01-01T00:00:00Z")]
        frames += [chunk("words", name), status("canceled", name, at=at)]
    frames.append(status("canceled", "live", at="2019-01-01T00:00:00Z", contextId="live"))
    (capture := tmp_path / "capture").write_text("\n".join(map(json.dumps, frames)))
    await store.append(task("live", "live"))
    Cli(url)("import", capture, "--subject", "alice")
    return store


async def test_imported_history_ages_from_its_import_unless_asked(imported):
    assert (await imported.redact(older_than=YEAR, reason="old")).payloads == 0
    await imported.set_retention(owner=None, redact_after=YEAR, hide_after=YEAR)
    report = await imported.apply_retention(owner=None)
    assert (report.hidden, report.redacted.payloads) == (0, 0)

    plan = await imported.redact(older_than=YEAR, reason="old", dates="source", dry_run=True)
    assert (plan.dates, [one.task_id for one in plan.examples]) == ("source", ["old"])
    await imported.note("a recent remark", task_id="old")
    await imported.set_retention(owner=None, redact_after=YEAR, hide_after=YEAR, dates="source")
    await imported.apply_retention(owner=None)
    assert await marked(imported, "redacted") == await marked(imported, "hidden") == {"old"}
    assert (await imported.branches("old")).branches[0].notes[0].text == "a recent remark"
    assert (await imported.redact(subject="alice", reason="asked")).contexts == 3


async def test_lists_and_the_report_go_by_the_dates_that_are_chosen(imported, url):
    before = datetime(2021, 1, 1, tzinfo=UTC)
    for read in (imported.tasks, imported.contexts):
        assert (await read(created_before=before)).items == []
        assert len((await read(active_after=before)).items) == 3
        assert len((await read(active_after=before, dates="source")).items) == 1
        first = await read(dates="source", limit=2)
        rest = await read(dates="source", cursor=first.next_cursor)
        found = [(h.context_id, h.created_at.year, h.imported) for h in first.items + rest.items]
        assert found[1:] == [("undated", 2020, True), ("old", 2020, True)]
    for dates, count in (("source", 2), ("recorded", 0)):
        report = await imported.cancellations(before=before, dates=dates)
        assert (report.dates, report.total.tasks) == (dates, count)
    cli = Cli(url)
    for arguments, says in [
        (["tasks"], "the time of its import"),
        (["contexts", "--created-before", "2021-01-01"], "the time of its import"),
        (["tasks", "--dates", "source"], "its source gave"),
        (["cancellations"], "its source gave"),
        (["redact", "--older-than", "1y", "--reason", "old"], "the time of its import"),
    ]:
        assert says in cli(*arguments).stdout, arguments


async def test_a_rule_in_years_goes_by_the_calendar_and_one_in_days_stays_as_it_is(store, url):
    due = datetime.now(UTC) - relativedelta(years=7)
    log = await open_log(store)
    for name, ended in (("due", due - timedelta(hours=1)), ("not yet", due + timedelta(hours=12))):
        origin = Origin("", "", Actor("import"), source_at=ended)
        await log.appender.append(AppendRequest(origin, task(name, name, "completed")))
    rule = Cli(url).json("retention", "set", "--redact-after", "7y", "--dates", "source")
    assert (rule["redactAfter"], rule["redactAfterSeconds"] > 2555 * 86400) == ("7y", True)
    await store.apply_retention(owner=None)
    assert await marked(store, "redacted") == {"due"}
    # As an earlier release stored 7y.
    rule = await store.set_retention(owner=None, redact_after=7 * YEAR, dates="source")
    await store.apply_retention(owner=None)
    assert (rule.redact_after, await marked(store, "redacted")) == ("2555d", {"due", "not yet"})
