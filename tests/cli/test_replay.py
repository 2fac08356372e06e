import asyncio
import json

from junitparser import JUnitXml

from eventstore.replay import replay_server
from tests.support.cli import Cli
from tests.support.frames import chunk, record, status, task


async def test_replay_prints_steps_and_a_bundle_is_served_and_rerun_with_no_database(
    cli, store, key, tmp_path
):
    await record(store, task(), chunk("one\x1b"), chunk("two", append=True), status("completed"))
    shown = cli("replay", "t", "--version", 3, "--speed", 1000).stdout
    assert 'artifacts[0].parts += [{"text":"two"}]' in shown
    assert ("\x1b" in shown, "completed" in shown) == (False, False)
    stepped = cli("replay", "c", "--step", "--json", stdin="\nq\n").stdout.splitlines()
    assert [json.loads(line)["event"]["sequence"] for line in stepped] == [1, 2]
    assert "not found" in cli("replay", "unknown", status=1).stderr

    await store.export("c", key_file=key.file, output=tmp_path / "bundle")
    await record(store, task("u", "d"), chunk("other", "u"), status("completed", "u"))
    offline = Cli("postgresql:///?host=/nowhere")
    with offline.running("replay", "--bundle", tmp_path / "bundle", "--serve") as server:
        url = server.stdout.readline().split()[-1]
        card = f"{url.rstrip('/')}/.well-known/agent-card.json"
        differing = cli("rerun", "u", "--against", card, status=1)
    assert "use --compare states" in differing.stdout
    assert "will really run" in differing.stderr
    assert "First difference" in differing.stdout
    assert "- other\n+ one\\u001btwo" in differing.stdout


async def test_rerun_says_when_a_pass_shows_nothing_and_writes_junit(cli, store, tmp_path):
    await record(store, task(), status("failed"))
    junit = tmp_path / "rerun.xml"

    def results():
        [[case]] = JUnitXml.fromfile(str(junit))
        return [type(result).__name__ for result in case.result]

    async with replay_server(await store.recording(task_id="t")) as url:

        async def rerun(*arguments, status=0):
            arguments = "rerun", "t", "--against", url, *arguments
            return await asyncio.to_thread(cli, *arguments, status=status)

        said = (await rerun("--compare", "states", "--junit", junit)).stdout
        assert ("States are as recorded" in said, "--expect t=completed" in said) == (True, True)
        assert results() == ["Skipped"]
        failed = await rerun("--expect", "completed", "--json", "--junit", junit, status=1)
        assert json.loads(failed.stdout)["expected"] == {"t": "TASK_STATE_COMPLETED"}
        assert results() == ["Failure"]
        for refused in (("--junit", tmp_path / "missing/rerun.xml"), ("--expect", "u=failed")):
            assert "really run" not in (await rerun(*refused, status=1)).stderr
        await rerun("--expect", "done", status=2)
        refusal = (await rerun("--header", "Authorization: hunter2\nmore", status=2)).stderr
        assert ("line break" in refusal, "hunter2" in refusal) == (True, False)
    assert "Cannot use the agent" in (await rerun("--junit", junit, status=1)).stderr
    assert results() == ["Error"]


async def test_replay_takes_an_id_that_is_cut_short_and_rerun_only_names_it(cli, store):
    await record(store, task("refund-4711"), status("completed", "refund-4711"))
    played = cli("replay", " Refund-47…")
    assert "Taking 'refund-4711'" in played.stderr
    assert "refund-4711 v2" in played.stdout
    async with replay_server(await store.recording(task_id="refund-4711")) as url:
        refused = await asyncio.to_thread(cli, "rerun", "refund-47", "--against", url, status=1)
    assert "Did you mean 'refund-4711'?" in refused.stderr
    assert "really run" not in refused.stderr


async def test_rerun_points_to_expect_when_a_failure_no_longer_happens(cli, store):
    await record(store, task(), status("failed"), task("u", "d"), status("completed", "u"))
    async with replay_server(await store.recording(task_id="u")) as url:
        mended = await asyncio.to_thread(cli, "rerun", "t", "--against", url, status=1)
    assert "a mended agent differs from it" in mended.stdout
