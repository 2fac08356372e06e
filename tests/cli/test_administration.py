"""An auditor's and a privacy officer's commands."""

import pytest

from tests.support.api import api_server
from tests.support.cli import Cli
from tests.support.customers import write_customers
from tests.support.frames import task


@pytest.fixture
async def cli(url, store):
    await write_customers(store)
    return Cli(url, LOGNAME="mallory", COLUMNS="200")


def test_an_auditor_verifies_a_history_with_no_database(cli, key, tmp_path):
    (public := tmp_path / "log.pub").write_text(f"{key.public}\n")
    (kept := tmp_path / "kept").write_text(cli("checkpoint", "--key", key.file).stdout)
    (new := tmp_path / "new.pub").write_text(
        cli("rotate-key", tmp_path / "new.key", "--key", key.file).stdout
    )
    signing = "--key", tmp_path / "new.key", "-o"
    acme, alice = tmp_path / "acme", tmp_path / "alice"
    done = cli("export", "--whole-owner", "--owner", "acme", *signing, acme)
    assert "owner 'acme': 5 contexts" in done.stdout
    done = cli("export", "--subject", "alice", "--all-owners", *signing, alice)
    assert "of any owner: 5 contexts" in done.stdout

    offline = Cli("postgresql:///?host=/nowhere")
    trust = "--public-key", public, "--public-key", new, "--checkpoint", kept
    said = offline("verify", "--bundle", acme, *trust).stdout
    assert "Signed by that key as the whole history of owner 'acme'" in said
    assert "extends your checkpoint" in said
    both = offline.json("verify", "--bundle", acme, "--bundle", alice, *trust)
    assert [found["subject"] for found in both["bundles"]] == [None, "alice"]
    assert (
        "not of owner 'x'" in offline("verify", "--bundle", acme, "--owner", "x", status=1).stderr
    )

    for name in ("4-his", "5-shared"):
        (acme / f"{name}.bundle.json").unlink()
    said = offline("verify", "--bundle", acme, status=1).stderr
    assert ("'his' is missing" in said, "Found 2 problems" in said) == (True, True)
    (acme / "statement.txt").unlink()
    assert "statement.txt" in offline("verify", "--bundle", acme, status=1).stderr
    for file in [*acme.glob("*.txt"), *acme.glob("*.jsonl")]:
        file.unlink()
    assert "Nothing shows that none is missing" in offline("verify", "--bundle", acme).stdout
    offline("verify", "--bundle", acme, "--owner", "acme", status=1)


def test_a_privacy_officer_holds_and_applies_rules(cli):
    [hold] = cli.json("hold", "add", "--context", "his", "--owner", "acme", "--reason", "Case 1")
    assert "context 'his' of owner 'acme'" in cli("hold", "list").stdout
    erase = "redact", "--subject", "bob", "--reason", "asked", "--yes"
    assert hold["id"] in cli(*erase, status=1).stderr
    cli("retention", "set", "--redact-after", "0s", "--hide-after", "0s")
    cli("retention", "set", "--owner", "globex", "--keep")
    assert "never" in cli("retention", "list").stdout
    assert "Would hide 4 tasks" in cli("retention", "apply", "--dry-run").stdout
    said = cli("retention", "apply").stdout
    assert ("of 4 tasks" in said, f"under legal hold ({hold['id']})" in said) == (True, True)
    cli("hold", "release", hold["id"])
    cli("retention", "remove", "--owner", "globex")
    cli(*erase)
    erasure = "erasure.ended", "erasure.begun"
    kinds = [*erasure, "retention.removed", "hold.released", *erasure, *["retention.set"] * 2]
    kinds += ["erasure.refused", "hold.placed"]
    assert [act["type"] for act in cli.json("acts")["items"]] == kinds
    assert len(cli("acts", "--topic", "hold", "--csv").stdout.splitlines()) == 3


async def test_the_database_role_stands_beside_the_name_that_anyone_can_set(cli, url, store, sql):
    await store.append(task())
    cli("cancel", "t")
    cli("note", "t", "a remark")
    cli("redact", "t", "--reason", "asked", "--yes")
    cli("hold", "add", "--context", "c", "--reason", "Case 1")
    cli("retention", "set", "--keep")
    cli("token", "create", "--role", "writer")
    cli("token", "revoke", cli.json("token", "list")[-1]["name"])
    commands = "log t", "branches c", "compare t t", "cancellations", "verify", "acts"
    commands += "hold list", "retention list", "cancellations --csv", "tasks --csv", "log t --csv"
    shown = {command: cli(*command.split()).stdout for command in commands}
    pages = "context?id=c", "task?id=t", "event?context=c&sequence=2", "compare?left=t&right=t"
    async with api_server(url) as api:
        http = await api.client(None)
        await http.post("/console/sign-in", data={"token": await api.token()})
        for page in (*pages, "cancellations", "administration"):
            shown[page] = (await http.get(f"/console/{page}")).text
    for place, text in shown.items():
        # An event's JSON has the role on a line of its own.
        lines = [line for line in text.splitlines() if "mallory" in line and "id&#34;" not in line]
        assert lines, place
        assert all(sql.info.user in line for line in lines), place


@pytest.mark.parametrize(
    "arguments",
    [
        "export --key k -o f",
        "export --whole-owner --key k -o f",
        "export c --subject s --key k -o f",
        "export --subject s --with-delegated --without-delegated --key k -o f",
        "verify --owner acme",
        "hold add --reason r",
        "hold add --whole-owner --reason r",
        "retention set",
        "retention set --keep --redact-after 1d",
        "retention set --redact-after 6M",
        "redact t --dates source --reason r",
        "tasks --dates own",
        "watch http://127.0.0.1:1 --public-key k --keep f --once --every 1m",
    ],
)
def test_wrong_usage_exits_2(arguments):
    Cli("postgresql:///?host=/nowhere")(*arguments.split(), status=2)
