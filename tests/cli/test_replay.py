import json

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
        differing = cli("rerun", "u", "--against", url, status=1)
    assert "will really run" in differing.stderr
    assert "First difference" in differing.stdout
    assert "- other\n+ one\\u001btwo" in differing.stdout
