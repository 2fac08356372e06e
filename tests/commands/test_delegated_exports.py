"""Exports follow delegation, also across owners."""

import json
import zipfile
from io import BytesIO

import pytest

from eventstore import Actor, verify_bundle, verify_history
from tests.support import outside_verifier
from tests.support.api import api_server
from tests.support.cli import Cli
from tests.support.customers import (
    copy_for,
    text_in,
)
from tests.support.frames import task

COPIES = "ALICE copy", "ALICE relayed", "ALICE deepest"


async def test_a_subjects_export_has_the_copies_and_nobody_elses(delegated, url, key, tmp_path):
    export = "export", "--subject", "alice", "--key", key.file, "-o"
    Cli(url)(*export, whole := tmp_path / "whole")
    assert [copy for copy in COPIES if copy not in text_in(whole)] == []
    assert [word for word in ("OTHER", "bob", '"service"') if word in text_in(whole)] == []
    found = verify_history(whole, public_key=key.public, subject="alice")
    assert (found.problems, found.authentic, found.contexts, found.owners) == ([], True, 4, 1)
    assert len(outside_verifier.verify_history(whole, key.public)[2]) == 4
    [act] = (await delegated.acts(owner="gateway")).items
    assert (act.type, act.facts["contextId"]) == ("export.context", "shared")

    Cli(url)(*export, tmp_path / "alone", "--without-delegated")
    assert [copy for copy in COPIES if copy in text_in(tmp_path / "alone")] == []


async def test_a_delegated_excerpt_cannot_be_cut_or_added_to(delegated, key, tmp_path):
    terms = {"subject": "alice", "owner": "acme", "key_file": key.file}
    await delegated.export_history(**terms, output=(folder := tmp_path / "history"))
    [file] = folder.glob("*-shared.bundle.json")
    sound = json.loads(file.read_text())
    emptied = [{**event, "body": None, "salt": None} for event in sound["events"]]
    for change in (
        {"tasks": ["relayed", "his-relayed"]},
        {"tasks": ["other"], "events": emptied},
        {"events": emptied},
    ):
        file.write_text(json.dumps(sound | change))
        assert not verify_history(folder, public_key=key.public).ok
        with pytest.raises(outside_verifier.Refused):
            outside_verifier.verify_history(folder, key.public)


async def test_what_worked_for_a_task_that_a_subject_only_canceled_is_not_shown(
    store, key, tmp_path
):
    await store.append(task("his"), subject="bob")
    await store.append(copy_for("w", "his", "BOB copy"))
    await store.cancel("his", actor=Actor("client", "alice"))
    await store.export_history(subject="alice", key_file=key.file, output=tmp_path / "hers")
    assert "BOB" not in text_in(tmp_path / "hers")


async def test_a_contexts_export_has_an_excerpt_of_a_shared_context(delegated, url, key, tmp_path):
    cli, folder = Cli(url), tmp_path / "hers"
    cli("export", "hers", "--owner", "acme", "--key", key.file, "-o", folder)
    assert [copy for copy in (*COPIES, "ALICE remark") if copy not in text_in(folder)] == []
    assert "OTHER" not in text_in(folder)
    assert "4 of 4 bundles passed" in cli("verify", "--bundle", folder).stdout
    assert verify_bundle(folder / "3-shared.bundle.json").delegated == ["relayed"]


async def test_a_token_for_one_owner_exports_nothing_of_the_others(delegated, url, key):
    async with api_server(url, key_file=key.file) as api:
        found = {}
        for owner in ("acme", None):
            answer = await (await api.client(owner=owner)).get("/v1/history?subject=alice")
            with zipfile.ZipFile(BytesIO(answer.content)) as archive:
                text = b"".join(map(archive.read, archive.namelist())).decode()
            found[owner] = [copy for copy in COPIES if copy in text]
    assert found == {"acme": ["ALICE copy"], None: list(COPIES)}
