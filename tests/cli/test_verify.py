import json

from tests.support.cli import Cli
from tests.support.frames import eventually, task, texts_of
from tests.support.postgres import switch_guards_off


async def test_an_auditor_keeps_a_checkpoint_and_catches_a_change(cli, history, sql, tmp_path):
    key, kept, bundle = tmp_path / "my key", tmp_path / "kept", tmp_path / "c.json"
    [public] = cli("keygen", key).stdout.splitlines()
    kept.write_text(cli("checkpoint", "--key", key).stdout)
    cli("export", "c", "--key", key, "-o", bundle)
    against = ("--checkpoint", kept, "--public-key", public)
    done = cli("verify", *against)
    assert "signed by that key" in done.stdout
    assert "309/309" in done.stderr

    offline = Cli("postgresql:///no_such_database?host=/nowhere")
    assert (
        "Signed by that key" in offline("verify", "--bundle", bundle, "--public-key", public).stdout
    )
    assert "Nothing shows who made it" in offline("verify", "--bundle", bundle).stdout

    cli("redact", "a", "--reason", "wrong file", "--yes")
    [line] = [line for line in cli("verify", *against).stdout.splitlines() if "wrong file" in line]
    assert "AFTER CHECKPOINT" in line

    switch_guards_off(sql)
    sql.execute("UPDATE eventstore.payloads SET body = replace(body, 'damning', 'lovely')")
    assert "Event 5 of context 'c', of task 'b'" in cli("verify", status=1).stderr
    assert cli.json("verify", status=1)["problem"]["sequence"] == 5


async def test_checkpoints_keep_coming_to_a_folder(cli, store, key, tmp_path):
    folder = tmp_path / "auditor's folder"
    with cli.running("checkpoint", "--key", key.file, "--every", "0.1s", "--to", folder):
        await eventually(lambda: list(folder.glob("20*Z-0.checkpoint")))
        await store.append(task())
        newest, *_ = await eventually(lambda: list(folder.glob("20*Z-1.checkpoint")))
    assert (await store.verify(checkpoints=[newest.read_bytes()], public_key=key.public)).authentic


async def test_redact_asks_first(cli, history):
    assert "Would remove 3 payloads" in cli("redact", "b", "--reason", "why", "--dry-run").stdout
    for answer in ("n\n", ""):
        refused = cli("redact", "b", "--reason", "why", stdin=answer, status=1)
        assert "Nothing was removed" in refused.stderr
    assert await texts_of(history, "b") == ["damning"]
    assert "Removed 6 payloads" in cli("redact", "c", "--reason", "why", stdin="y\n").stdout
    assert "was redacted" in cli("task", "b").stdout
    assert cli("branches", "c").stdout.count("redacted: ") == 2


async def test_notes_show_in_branches_and_the_feed_keeps_a_consumers_place(cli, history):
    note = cli.json("note", "b", "looks \x1b[2J wrong", "--event", 5)
    cli("note", "c", "it is right", "--reply-to", note["sequence"])
    shown = cli("branches", "c").stdout
    assert "on event 5: looks \\u001b[2J wrong" in shown
    assert f"in reply to {note['sequence']}: it is right" in shown

    feed = ("feed", "--type", "note", "--consumer", "me", "--json")
    assert [json.loads(line)["position"] for line in cli(*feed).stdout.splitlines()] == [308, 309]
    assert cli(*feed).stdout == ""


def test_wrong_usage_exits_2(cli):
    for command in (
        "redact --reason why",
        "redact t --subject s --reason why",
        "redact --whole-owner --reason why",
        "verify --public-key k",
        "verify --bundle b --checkpoint c",
        "checkpoint --key k --every 1h",
    ):
        assert "Usage" in cli(*command.split(), status=2).stderr


async def test_every_bundle_is_checked_whatever_its_place(cli, history, key, tmp_path):
    good, forged, absent = (tmp_path / name for name in ("good", "forged", "absent"))
    await history.export("c", key_file=key.file, output=good)
    forged.write_text(good.read_text().replace("damning", "lovely"))
    for first, second in ((forged, good), (good, forged)):
        done = cli("verify", "--bundle", first, "--bundle", second, status=1)
        assert f"VERIFICATION FAILED for {forged}" in done.stderr
        assert "1 of 2 bundles passed" in done.stdout
    found = cli.json("verify", "--bundle", absent, "--bundle", good, status=1)
    assert [found["ok"], *(one["ok"] for one in found["bundles"])] == [False, False, True]
    cli("verify", "--bundle", good, "--bundle", good, "--public-key", key.public)
