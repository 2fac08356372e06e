import hashlib
import re

import pytest

from eventstore import Actor
from eventstore.access.tokens import revoke_token
from tests.support.api import problem, sse_events
from tests.support.cli import Cli
from tests.support.frames import chunk, events_of, eventually, file_chunk, record, status, task
from tests.support.postgres import all_that_is_stored

EVERYONE = {"writer", "auditor", "operator"}
AUDITORS = {"auditor", "operator"}
WRITERS = {"writer", "operator"}
# For each operation: who may, and a request of it that is sound.
OPERATIONS = {
    "list_contexts": (EVERYONE, {}),
    "get_branches": (EVERYONE, {}),
    "list_context_events": (EVERYONE, {}),
    "list_files": (EVERYONE, {}),
    "download_file": (EVERYONE, {}),
    "list_tasks": (EVERYONE, {}),
    "count_tasks": (EVERYONE, {}),
    "get_task": (EVERYONE, {}),
    "get_delegation_tree": (EVERYONE, {}),
    "list_task_events": (EVERYONE, {}),
    "stream_task": (EVERYONE, {}),
    "compare_tasks": (AUDITORS, {"params": {"left": "t", "right": "t"}}),
    "search": (AUDITORS, {"params": {"q": "confidential"}}),
    "report_cancellations": (AUDITORS, {}),
    "stats": (AUDITORS, {"params": {"by": "owner,agent"}}),
    "read_feed": (AUDITORS, {}),
    "stream_feed": (AUDITORS, {}),
    "get_activity": (AUDITORS, {}),
    "get_checkpoint": (AUDITORS, {}),
    "prove_consistency": (AUDITORS, {"params": {"oldSize": 1, "newSize": 2}}),
    "prove_event": (AUDITORS, {}),
    "download_bundle": (AUDITORS, {}),
    "append_events": (WRITERS, {"json": status("canceled")}),
    "put_task": (
        WRITERS,
        {"json": {"id": "t", "status": status("canceled")["statusUpdate"]["status"]}},
    ),
    "cancel_task": (WRITERS, {}),
    "note_task": (AUDITORS, {"json": {"text": "seen"}}),
    "note_context": (AUDITORS, {"json": {"text": "seen"}}),
    "redact": ({"operator"}, {"json": {"taskId": "t", "reason": "why", "dryRun": True}}),
    "download_history": (AUDITORS, {}),
    "list_acts": (AUDITORS, {}),
    "list_holds": (AUDITORS, {}),
    "add_hold": ({"operator"}, {"json": {"contextId": "c", "reason": "confidential"}}),
    "release_hold": ({"operator"}, {}),
    "list_retention_rules": (AUDITORS, {}),
    "set_retention_rule": ({"operator"}, {"json": {"redactAfter": "1y"}}),
    "remove_retention_rule": ({"operator"}, {}),
    "apply_retention_rules": ({"operator"}, {}),
}
OF_THE_WHOLE_LOG = {"get_checkpoint", "prove_consistency"}
PLACES = {
    "task_id": "t",
    "context_id": "c",
    "sequence": 1,
    "sha256": hashlib.sha256(b"bytes").hexdigest(),
}


async def ask(client, method, path, request, **params):
    request = {**request, "params": {**request.get("params", {}), **params}}
    async with client.stream(method, path.format(**PLACES), **request) as response:
        if response.headers.get("content-type", "").startswith("text/event-stream"):
            return response.status_code, ""
        await response.aread()
        if response.is_error:
            problem(response)
        return response.status_code, response.text


async def test_every_route_with_no_token_each_role_and_another_owners_token(api, store):
    await record(store, task(ask="confidential"), file_chunk(b"bytes"), owner="acme")
    await store.cancel("t", owner="acme", reason="confidential")
    await store.append(task("open", ask="confidential"), owner="acme")
    nobody = await api.client(None)
    forger = await api.client(None)
    forger.headers["Authorization"] = "Bearer a2aes_" + "0" * 64
    holders = {role: await api.client(role, "acme", f"acme's {role}") for role in EVERYONE}
    everyones = await api.client("operator")

    async def ask_anew(client, method, path, request, **params):
        """What these two remove must be there again for each request."""
        if path.endswith("/release"):
            actor = Actor("token", "acme's operator")
            [hold] = await store.add_hold(context_id="c", owner="acme", reason="x", actor=actor)
            path = path.format(hold_id=hold.id)
        elif method == "delete":
            await store.set_retention(owner="acme", redact_after=None)
        return await ask(client, method, path, request, **params)

    walked = set()
    for path, operations in (await nobody.get("/openapi.json")).json()["paths"].items():
        for method, operation in operations.items():
            name = operation["operationId"]
            if not path.startswith("/v1/"):
                assert path in ("/healthz", "/readyz", "/metrics")
                continue
            walked.add(name)
            allowed, request = OPERATIONS[name]
            assert set(operation["x-roles"]) == allowed
            for client in (nobody, forger):
                assert (await ask_anew(client, method, path, request))[0] == 401, name
            for role, client in holders.items():
                code, text = await ask_anew(client, method, path, request)
                assert code in ((200, 201) if role in allowed else (403,)), (name, role, text)
            if name in OF_THE_WHOLE_LOG:
                continue
            stranger = await api.client("operator", f"a rival in {name}")
            assert (await ask_anew(everyones, method, path, request, owner="acme"))[0] < 300, name
            assert (await ask_anew(stranger, method, path, request, owner="acme"))[0] == 404, name
            code, text = await ask_anew(stranger, method, path, request)
            assert not re.search("acme|confidential", text), name
            if "{" in path and name != "put_task":
                assert code == 404, name
    assert walked == OPERATIONS.keys()


async def test_the_actor_on_record_is_the_token_whatever_the_body_claims(api, store):
    http = await api.client(name="gateway", owner="acme")
    boss = {"actor": {"kind": "operator", "id": "boss"}}
    await http.post("/v1/events?agent=research&subject=user-7", json=task(**boss))
    await http.post("/v1/tasks/t/cancel", json={"reason": "why", **boss})
    await http.post("/v1/tasks/t/notes", json={"text": "seen", "author": "boss", **boss})
    await http.post("/v1/redactions", json={"taskId": "t", "reason": "why", **boss})
    events = await events_of(store, owner="acme")
    assert [(e.actor.kind, e.actor.id, e.agent) for e in events] == [
        ("token", "gateway", "research")
    ] * 4
    assert events[0].subject == "user-7"


async def test_revoking_a_token_ends_its_streams_and_no_others(api, http, store):
    await store.append(task())
    doomed = await api.client(name="doomed")
    async with (
        doomed.stream("GET", "/v1/tasks/t/stream") as of_task,
        doomed.stream("GET", "/v1/feed/stream?owner=") as of_feed,
        http.stream("GET", "/v1/tasks/t/stream") as other,
    ):
        await revoke_token(store, "doomed")
        assert problem(await doomed.get("/v1/tasks")) == (401, "unauthorized")
        for stream in (of_task, of_feed):
            assert len([event async for event in sse_events(stream)]) == 1
        await record(store, chunk("more"), status("completed"))
        assert len([event async for event in sse_events(other)]) == 3


async def test_a_token_goes_with_its_erased_owner(api, store, sql):
    http = await api.client("auditor", "acme-corporation")
    await record(store, task(), status("completed"), owner="acme-corporation")
    await store.redact(owner="acme-corporation", whole_owner=True, reason="Contract ended")
    assert (await http.get("/v1/tasks")).status_code == 401
    assert "acme-corporation" not in all_that_is_stored(sql)


@pytest.mark.parametrize(
    "header", ["", "Bearer", "Basic abc", "Bearer \xff", "bearer " + "x" * 9000]
)
async def test_a_malformed_authorization_is_401(api, header):
    response = await (await api.client(None)).get(
        "/v1/tasks", headers={"Authorization": header.encode("latin-1")}
    )
    assert problem(response) == (401, "unauthorized")
    assert response.headers["www-authenticate"] == "Bearer"


def test_tokens_are_made_listed_and_revoked_and_only_their_hash_is_stored(url, sql):
    cli = Cli(url)
    [secret] = cli(
        "token", "create", "--role", "auditor", "--name", "a", "--owner", "o"
    ).stdout.split()
    assert secret[6:] not in all_that_is_stored(sql)
    assert "Revoked a" in cli("token", "revoke", secret).stdout
    assert "new one" in cli("token", "create", "--role", "writer", "--name", "a", status=1).stderr
    [token] = cli.json("token", "list")
    assert (token["name"], token["role"], token["owner"]) == ("a", "auditor", "o")
    assert token["revokedAt"]


async def test_revoking_ends_a_stream_whose_client_has_stopped_reading(api, store):
    await record(store, task(), *(chunk(str(n) * 4_000_000) for n in range(5)))
    async with (await api.client(name="doomed")).stream("GET", "/v1/tasks/t/stream"):
        await revoke_token(store, "doomed")
        await eventually(lambda: not api.service.streams)
