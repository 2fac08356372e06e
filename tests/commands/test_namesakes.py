"""Two owners' subjects with one name may be two people."""

import pytest

from eventstore import errors
from tests.support.api import api_server, problem
from tests.support.cli import Cli
from tests.support.customers import payloads_left, write_customers


@pytest.fixture(autouse=True)
async def customers(store):
    await write_customers(store)


async def test_the_library_refuses_and_names_the_owners(store, sql, key, tmp_path):
    before, export = payloads_left(sql), {"key_file": key.file, "output": tmp_path / "history"}
    for attempt in (
        lambda: store.redact(subject="alice", owner=None, reason="asked"),
        lambda: store.redact(subject="alice", owner=None, reason="asked", dry_run=True),
        lambda: store.export_history(subject="alice", owner=None, **export),
    ):
        with pytest.raises(errors.AmbiguousSubjectError) as refusal:
            await attempt()
        assert refusal.value.owners == ["acme", "globex"]
    with pytest.raises(errors.InvalidInputError, match="no owner"):
        await store.redact(subject="alice", owner="acme", all_owners=True, reason="asked")
    assert (payloads_left(sql), export["output"].exists()) == (before, False)

    assert (await store.redact(subject="bob", owner=None, reason="one", dry_run=True)).tasks == 3
    assert (await store.export_history(subject="alice", all_owners=True, **export)).owners == 2
    await store.redact(subject="alice", all_owners=True, reason="asked")
    assert not {"ALICE", "namesake"} & set(payloads_left(sql).replace('"', " ").split())


def test_the_commands_refuse_without_owner_or_all_owners(url, sql, key, tmp_path):
    cli, before = Cli(url), payloads_left(sql)
    redact = "redact", "--subject", "alice", "--reason", "asked", "--yes"
    export = "export", "--subject", "alice", "--key", key.file, "-o", tmp_path / "history"
    for command in (redact, export):
        assert "'acme', 'globex'" in cli(*command, status=1).stderr
        cli(*command, "--all-owners", "--owner", "acme", status=2)
    assert payloads_left(sql) == before
    assert "2 owners" in cli(*export, "--all-owners").stdout
    cli(*redact, "--owner", "acme")
    assert ("ALICE" in payloads_left(sql), "namesake" in payloads_left(sql)) == (False, True)


async def test_the_api_refuses_and_all_owners_means_the_tokens(url, sql, key):
    asked = {"subject": "alice", "reason": "asked"}
    async with api_server(url, key_file=key.file) as api:
        everyones, acmes = await api.client(), await api.client(owner="acme")
        for answer in (
            await everyones.post("/v1/redactions", json=asked),
            await everyones.get("/v1/history?subject=alice"),
        ):
            assert problem(answer) == (400, "ambiguous-subject")
            assert "'acme', 'globex'" in answer.json()["detail"]
        assert (await everyones.get("/v1/history?subject=alice&allOwners=true")).is_success
        (await acmes.post("/v1/redactions", json=asked | {"allOwners": True})).raise_for_status()
    assert ("ALICE" in payloads_left(sql), "namesake" in payloads_left(sql)) == (False, True)
