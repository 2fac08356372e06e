import json

import pytest

from eventstore import errors, verify_bundle
from eventstore.store import open_log
from tests.support.api import api_server
from tests.support.cli import Cli
from tests.support.frames import child, chunk, ending_of, events_of, record, status, task


@pytest.fixture
async def tree(store):
    """t has a and, by a plain link, p. a has b, which shares its context with a stranger."""
    await record(store, task(name="working"), child("a", "t"), child("p", "t", cascade=False))
    await record(store, task("stranger", "shared", "completed"), child("b", "a", "shared"))
    await store.append(chunk("half", "b"))


async def cancel(store, **options):
    await store.cancel("t", reason="Wrong market", **options)
    await (await open_log(store)).cascades.settle()


def outline(nodes):
    return [(node.depth, node.task_id, node.summary) for node in nodes]


async def test_branches_have_the_tree_as_it_was_at_the_chosen_time(store, tree):
    await cancel(store)
    await store.note("later", task_id="t")
    now = await store.branches("c")
    assert outline(now.delegations) == [
        (0, "t", "canceled"),
        (1, "a", "canceled with its parent"),
        (2, "b", "canceled with its parent"),
        (1, "p", "working"),
    ]
    assert (await store.branches("of-a")).branches[0].cancellation.caused_by == "t"
    then = await store.branches("c", at=(await ending_of(store, "a")).recorded_at)
    assert [node.summary[:8] for node in then.delegations] == [*["canceled"] * 2, *["working"] * 2]
    before_b = await store.branches("c", at=(await events_of(store, "p"))[0].recorded_at)
    assert [node.task_id for node in before_b.delegations] == [*"tap"]

    first, at_cancel = [
        (await store.time_travel(context_id="c", sequence=n)).context for n in (1, 2)
    ]
    assert (first.delegations, first.branches[0].delegated_to) == ([], [])
    assert [task.state[11:] for task in at_cancel.branches[0].delegated_to] == ["WORKING"] * 2
    with pytest.raises(errors.NotFoundError, match="had not begun"):
        await store.branches("of-a", at=first.branches[0].created_at)


async def test_a_tree_inside_one_context_is_listed_once_and_keeps_to_its_owner(store):
    await record(store, task("lone"), task(), child("a", "t", "c"), child("b", "a", "c"))
    await store.append(child("theirs", "t"), owner="other")
    assert [node.task_id for node in (await store.branches("c")).delegations] == [*"tab"]
    with pytest.raises(errors.TaskNotFoundError):
        await store.delegation_tree(task_id="t", owner="other")
    with pytest.raises(errors.ContextNotFoundError):
        await store.delegation_tree(context_id="c", owner="other")


async def test_a_chain_deeper_than_pythons_stack(store):
    frames = [task("0"), *(child(str(n + 1), str(n), "c", "completed") for n in range(1200))]
    for start in range(0, len(frames), 500):
        await store.append_all(frames[start : start + 500])
    assert (await store.delegation_tree(task_id="0")).nodes[-1].depth == 1200


async def test_the_report_tells_causes_from_their_consequences(store, tree, url):
    await cancel(store)
    await record(store, task("f"), child("x", "f"), status("failed", "f"))
    await ending_of(store, "x")
    report = await store.cancellations()
    assert (report.total.tasks, report.causes.tasks, report.consequences.tasks) == (4, 1, 3)
    by_cause = [(work.key, work.tasks, work.output_bytes) for work in report.by_cause]
    assert by_cause == [("Wrong market", 2, 4), ("(a task failed)", 1, 0)]
    assert '"cause","Wrong market","2"' in Cli(url)("cancellations", "--csv").stdout
    await store.redact(task_id="t", reason="ticket", with_delegated=False)
    assert "Wrong market" not in json.dumps((await store.cancellations()).to_json())


async def test_redaction_says_what_it_leaves_or_takes_it_along(store, tree):
    await cancel(store)
    with pytest.raises(errors.ConflictError, match=r"'p'.*has not ended"):
        await store.redact(task_id="t", reason="ticket")
    spared = await store.redact(context_id="c", reason="ticket", with_delegated=False)
    assert (spared.complete, sorted(spared.delegated_left)) == (False, [*"abp"])
    await store.cancel("p")
    await store.note("about a", context_id="of-a")
    await store.note("about the stranger", context_id="shared")
    report = await store.redact(task_id="t", reason="ticket")
    assert (report.tasks, report.delegated_left) == (3, [])
    own, shared = await store.branches("of-a"), await store.branches("shared")
    assert (own.notes[0].text, shared.notes[0].text) == (None, "about the stranger")
    assert [branch.redacted for branch in shared.branches] == [False, True]
    assert (await store.redact(task_id="t", reason="again")).delegated_left == []
    assert len((await store.branches("c")).delegations) == 4
    assert (await store.verify()).ok


async def test_erasing_a_subject_takes_what_was_delegated_for_them(store):
    await store.append(task(name="completed"), subject="ann")
    await record(store, task("bobs", name="completed"), child("b", "bobs", name="completed"))
    await store.append(child("a", "t", name="completed"), subject="service")
    report = await store.redact(subject="ann", reason="r")
    assert ({found.task_id for found in report.examples}, report.names) == ({"t", "a"}, 1)


async def test_what_an_erased_name_led_to_is_listed_by_id(store, url):
    await store.append(task(name="completed"), subject="ann")
    await store.append(child("left-behind", "t", name="completed"), subject="service")
    redact = "redact", "--subject", "ann", "--reason", "ticket", "--yes", "--without-delegated"
    said = Cli(url)(*redact).stdout
    assert "and 1 name.\nNOT COMPLETE" in said
    assert "  Task 'left-behind' in context 'of-left-behind' of owner ''. Delegated" in said


async def test_a_hidden_child_is_marked(store, tree):
    await store.hide("p")
    assert outline((await store.branches("c")).delegations)[-1][2] == "working, and since hidden"


async def test_the_commands_follow_the_tree(store, tree, url, key, tmp_path):
    cli = Cli(url)
    plan = cli("cancel", "t", "--dry-run").stdout
    assert "    └ b  … working  in context shared" in plan
    assert "Would cancel 3 tasks on this store.\nThat leaves 1 open task" in plan
    assert cli.json("cancel", "t", "--dry-run", "--cascade")["wouldCancel"] == [*"tabp"]
    before = (await events_of(store, "b"))[-1].recorded_at.isoformat()
    said = cli("cancel", "t").stdout
    assert said.count("canceled with its parent") == 2
    assert "That leaves 1 open task below it. --cascade" in said
    assert {node["state"] for node in cli.json("cancel", "t", "--cascade")["nodes"]} == {
        "TASK_STATE_CANCELED"
    }
    assert cli("branches", "c").stdout.count("canceled with its parent") == 3
    assert "canceled" not in cli("branches", "c", "--at", before).stdout

    assert "leaves out 3 delegated tasks" in cli("replay", "t").stderr
    played = cli("replay", "t", "--with-delegated", "--json")
    order = [json.loads(line)["event"]["taskId"] for line in played.stdout.splitlines()]
    assert ("".join(order), played.stderr) == ("tapbbtabp", "")

    export = "export", "c", "--key", key.file, "-o"
    alone = cli(*export, tmp_path / "one.json", "--without-delegated").stdout
    assert ("leaves out 3 delegated tasks" in alone, (tmp_path / "one.json").is_file()) == (
        True,
        True,
    )
    assert "Wrote 4 bundles" in cli(*export, tmp_path / "all").stdout
    assert "4 of 4 bundles passed" in cli("verify", "--bundle", tmp_path / "all").stdout
    assert verify_bundle(tmp_path / "all/1-c.bundle.json", public_key=key.public).authentic
    assert "exists already" in cli(*export, tmp_path / "all", "--with-delegated", status=1).stderr

    redact = "redact", "t", "--reason", "ticket", "--yes"
    assert "leaves the content of 3 delegated tasks" in cli(*redact, "--without-delegated").stdout
    assert cli.json(*redact, "--with-delegated", "--dry-run")["tasks"] == 3
    assert cli.json(*redact)["tasks"] == 3


async def test_the_routes_follow_the_tree(store, tree, url):
    async with api_server(url) as api:
        http = await api.client()
        before = {"at": (await events_of(store, "b"))[-1].recorded_at.isoformat()}
        assert (await http.post("/v1/tasks/t/cancel?cascade=true")).json()["stored"]
        now, then = [(await http.get("/v1/tasks/t/tree", params=at)).json() for at in ({}, before)]
        assert [{node["state"][11:] for node in found["nodes"]} for found in (now, then)] == [
            {"CANCELED"},
            {"WORKING"},
        ]
        branches = (await http.get("/v1/contexts/c/branches", params=before)).json()
        assert branches["delegations"] == then["nodes"]
        asked = {"taskId": "t", "reason": "ticket"}
        assert (await http.post("/v1/redactions", json=asked)).json()["tasks"] == 4
