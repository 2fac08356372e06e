import getpass
import json
import socket

import httpx
import pytest

from tests.support.cli import Cli
from tests.support.frames import chunk, events_of, message, record, status, task


@pytest.fixture
async def story(store):
    await record(store, task("a"), status("completed", "a"))
    await record(store, task("b1", ask="vague", references=["a"]), chunk("half done", "b1"))
    await record(store, task("b2", ask="clear", references=["a"]), status("completed", "b2"))
    return store


async def test_cancel_then_branches_shows_siblings_in_columns(cli, story):
    assert "is canceled" in cli("cancel", "b1", "--reason", "reworded").stdout
    assert "already canceled" in cli("cancel", "b1").stdout
    shown = cli("branches", "c").stdout
    assert any("canceled" in line and "completed" in line for line in shown.splitlines())
    assert any("asked: vague" in line and "asked: clear" in line for line in shown.splitlines())
    for fact in (
        f"by: {getpass.getuser()}",
        "why: reworded",
        "#3 (inferred)",
        "[partial]",
        "half done",
    ):
        assert fact in shown
    assert cli.json("branches", "c") == (await story.branches("c")).to_json()


async def test_a_narrow_terminal_stacks_the_columns(url, story):
    lines = Cli(url, COLUMNS="50")("branches", "c").stdout.splitlines()
    assert max(map(len, lines)) <= 50
    assert sum("asked:" in line for line in lines) == 3


async def test_task_shows_a_plain_task_now_or_earlier(cli, story):
    created = (await events_of(story, "b1"))[0]
    first = task("b1", ask="vague", references=["a"])["task"]
    assert cli.json("task", "b1", "--version", 1) == first
    assert cli.json("task", "b1", "--at", created.to_json()["recordedAt"]) == first
    assert "half done" in cli("task", "b1").stdout


async def test_lists_and_logs(cli, story):
    assert [t["taskId"] for t in cli.json("tasks", "--state", "completed")["items"]] == ["b2", "a"]
    *_, hint = cli("tasks", "--limit", 2).stdout.splitlines()
    assert cli("tasks", *hint.split()[1:]).stdout.splitlines()[1].startswith("a ")
    assert cli("contexts").stdout.splitlines()[1].split()[:3] == ["c", "3", "2"]
    assert [e["type"] for e in cli.json("log", "b1")] == ["task.created", "task.artifact"]
    assert len(cli("log", "c").stdout.splitlines()) == 7


async def test_what_users_wrote_stays_text(cli, store):
    evil = "[bold]x[/red] \x1b[2J\x9b\u202e\0 :smile:"
    name = evil.replace("\0", "")
    parts = [
        {"text": evil},
        {"data": {evil: 1}},
        {"raw": "AAEC", "filename": evil},
        {"url": evil},
        {},
    ]
    await record(store, task(name, name, ask=evil), chunk(evil, name, artifact=evil))
    await store.append({"message": message("x", contextId=name, parts=parts)})
    await store.cancel(name, reason=evil)
    for command in (["branches", name], ["task", name], ["log", name], ["tasks"], ["contexts"]):
        for flags in ([], ["--json"]):
            shown = cli(*command, *flags).stdout
            assert "[bold]x[/red]" in shown
            assert ":smile:" in shown
            assert not set(shown) & set("\x1b\x9b\u202e\0")
        json.loads(shown)
    assert cli.json("task", name)["history"][0]["parts"] == [{"text": evil}]


@pytest.mark.parametrize("command", ["task t", "log t", "cancel t", "branches c", "log c"])
async def test_not_found_names_the_database_and_the_owners(cli, store, sql, command):
    await store.append(task(), owner="acme")
    complaint = cli(*command.split(), status=1).stderr
    assert sql.info.dbname in complaint
    assert "'acme'" in complaint
    cli(*command.split(), "--owner", "acme")


@pytest.mark.parametrize(
    ("command", "status", "cause"),
    [
        ("cancel a", 1, "has ended as TASK_STATE_COMPLETED"),
        ("task a --version 9", 1, "no version 9"),
        ("tasks --cursor junk", 1, "garbled"),
        ("task a --at noon", 2, "not a time"),
        ("task a --at 2026-01-01 --version 1", 2, "not both"),
        ("tasks --state asleep", 2, "Unknown task state"),
        ("serve --port 0 --key nowhere", 1, "Cannot use nowhere"),
    ],
)
async def test_a_mistake_gets_its_status_and_cause(cli, story, command, status, cause):
    assert cause in cli(*command.split(), status=status).stderr


def test_a_named_database_is_not_migrated_unasked(empty_url):
    assert "eventstore migrate" in Cli(empty_url)("tasks", status=1).stderr


async def test_rebuild_check_fails_on_drift_until_a_rebuild(cli, story, sql):
    sql.execute("UPDATE eventstore.tasks SET state = 'TASK_STATE_WORKING' WHERE task_id = 'a'")
    for _ in range(2):
        assert "wrong state" in cli("rebuild", "--check", status=1).stdout
    done = cli("rebuild")
    assert "Repaired" in done.stdout
    assert "6/6" in done.stderr
    assert cli.json("rebuild", "--check")["drifted"] == 0


async def test_serve_answers_and_names_a_port_that_is_taken(cli, story):
    with cli.running("serve", "--port", 0) as server:
        address = server.stdout.readline().split()[-1]
        async with httpx.AsyncClient(trust_env=False, timeout=30) as http:
            assert (await http.get(f"{address}/healthz")).status_code == 200
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "in use" in cli("serve", "--port", taken.getsockname()[1], status=1).stderr
