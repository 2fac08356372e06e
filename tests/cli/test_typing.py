"""What people type, through the real command."""

import shlex
from datetime import UTC, datetime, timedelta

import pytest
from dateutil.relativedelta import relativedelta

from eventstore import Actor
from tests.support.frames import record, states_of, status, task


def words(text):
    """Without the box and the line breaks of a usage error."""
    return " ".join(text.replace("│", "").split())


@pytest.fixture
async def tasks(store):
    await record(store, task("3f2a-9c", "conversation"), task("77b0-1"), task("77b0-2"))
    await record(store, status("failed", "77b0-1"), status("input-required", "77b0-2"))
    await store.append(task("5e1d-00", metadata={"k": "OPS4711"}), owner="acme", agent="billing")
    await store.cancel("5e1d-00", owner="acme", reason="Too slow", actor=Actor("client", "ann"))


async def test_an_age_that_could_be_minutes_or_months_erases_nothing(cli, store, tasks):
    refused = cli("redact", "--older-than", "6M", "--reason", "x", "--yes", status=2)
    assert "write 6mo for months, or 6m for minutes" in words(refused.stderr)
    assert not any(header.redacted for header in (await store.tasks(owner=None)).items)
    for typed, months, days in [("7y", 84, 0), ("6mo", 6, 0), ("90 days", 0, 90), ("P30D", 0, 30)]:
        cutoff = cli.json("redact", "--older-than", typed, "--reason", "x", "--dry-run")["cutoff"]
        by_calendar = datetime.now(UTC) - relativedelta(months=months, days=days)
        assert round((by_calendar - datetime.fromisoformat(cutoff)) / timedelta(days=1)) == 0


def test_a_time_is_echoed_and_a_doubtful_one_is_refused(cli, tasks):
    done = cli("tasks", "--created-after", "7d", "--created-before", "1 Dec 2126", "--json")
    assert "'1 Dec 2126' is read as 2126-12-01T00:00:00Z." in done.stderr
    assert done.stdout.count("taskId") == 4
    for arguments, cause in [
        ("task 3f2a-9c --at 03/04/2026", "ambiguous: write 2026-04-03 or 2026-03-04"),
        ("contexts --active-after today --active-before yesterday", "The range is reversed"),
        ("cancellations --after 2026-12-01 --before 2026/12/01", "give --before the day after"),
    ]:
        assert cause in words(cli(*arguments.split(), status=2).stderr)


def test_states_are_taken_as_people_write_them(cli, tasks):
    for typed, ids in [
        (["input required"], ["77b0-2"]),
        (["canceled,failed"], ["5e1d-00", "77b0-1"]),
        (["Cancelled", "--state", "failed"], ["5e1d-00", "77b0-1"]),
    ]:
        assert [one["taskId"] for one in cli.json("tasks", "--state", *typed)["items"]] == ids


async def test_a_read_takes_the_only_id_that_can_be_meant_and_a_write_never_does(cli, store, tasks):
    for command, typed, meant in [
        (["task"], " 3F2A-9C ", "3f2a-9c"),
        (["log"], "conv…", "conversation"),
        (["branches"], "Conversation", "conversation"),
        (["compare", "77b0-1"], "3f2a", "3f2a-9c"),
    ]:
        assert f"Taking {meant!r} for {typed!r}." in cli(*command, typed).stderr
    for arguments, question in [
        ("task 77b0", "'77b0-1' or '77b0-2'?"),
        ("task 3f2a --json", "'3f2a-9c'?"),
        ("task 5e1d", "'5e1d-00' of 'acme' (use --owner)?"),
        ("cancel 3f2a", "'3f2a-9c'?"),
        ("redact 77B0-1 --reason x --yes", "'77b0-1'?"),
    ]:
        assert f"Did you mean {question}" in cli(*arguments.split(), status=1).stderr
    assert await states_of(store, "3f2a-9c") == ["submitted"]
    assert not (await store.tasks(state="failed")).items[0].redacted


def test_an_empty_result_says_what_emptied_it(cli, tasks):
    for arguments, said in [
        ("tasks --owner Acme", "No tasks. Nothing passes --owner. Did you mean 'acme'?"),
        ("contexts --agent billing --state failed", "without --agent, or without --state."),
        ("cancellations --before 2020-01-01", "Nothing passes --before."),
        ("search slow --agent biling", "Nothing passes --agent. Did you mean 'billing'?"),
        ("search ops4711", "No matches. There are some with --metadata."),
    ]:
        assert said in cli(*arguments.split()).stdout


def test_other_commands_warn_of_a_mistyped_owner_or_agent(cli, tasks):
    for command in ("hold list", "retention list", "webhooks list", "feed", "acts"):
        done = cli(*command.split(), "--owner", "Acme")
        assert "No owner is named 'Acme'. Did you mean 'acme'?" in done.stderr + done.stdout
    reap = "reap", "--idle", "0s", "--owner", "acme", "--agent"
    assert "No agent is named 'biling'. Did you mean 'billing'?" in cli(*reap, "biling").stderr
    assert cli(*reap, "billing").stderr == ""


def test_the_report_gives_the_command_that_lists_a_row(cli, tasks):
    lines = cli("cancellations", "--after", "1h", "--agent", "billing").stdout.splitlines()
    [group] = [word for line in lines for word in line.split() if word.startswith("reason:")]
    [command] = [line.split(": eventstore ")[1] for line in lines if "A row's tasks" in line]
    assert "--agent billing --ended-after 20" in command
    _, row, *_ = cli(*shlex.split(command.replace("GROUP", group))).stdout.splitlines()
    assert row.startswith("5e1d-00")
    assert words(row).endswith("ann (client) Too slow")
