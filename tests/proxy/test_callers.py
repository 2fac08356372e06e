"""Whom the proxy lets in, and what it shows them."""

import subprocess

import pytest
from a2a.client import A2AClientError
from a2a.types import a2a_pb2 as pb
from a2a.utils import errors

from eventstore.postgres.binaries import installations
from eventstore.proxy import callers
from eventstore.proxy.identities import owner_name
from tests.support.frames import eventually
from tests.support.proxying import ANN, BOB, Guard, cancel_outcome, ids_of, owner_of, say
from tests.support.scripted import request

GET = {"jsonrpc": "2.0", "id": 1, "method": "tasks/get", "params": {"id": "x"}}


async def test_credentials_pass_upstream_part_the_owners_and_are_stored_nowhere(stage, store, url):
    upstream = await stage.agent(wrap=(guard := Guard()))
    proxy = await stage.proxy(upstream.url)
    extras = {"x-private": "1", "cookie": "mine=1", "a2a-extensions": "https://example.com/x"}
    ann, bob = (
        await stage.client(proxy.url, authorization=ANN, **extras),
        await stage.client(proxy.url, authorization=BOB),
    )
    stream = await say(ann, "task", "hang").until("task")
    task_id, owner = ids_of(stream)[0], await owner_of(store)
    assert guard.seen[-1]["a2a-extensions"] == "https://example.com/x"
    with pytest.raises(errors.TaskNotFoundError):
        await bob.get_task(pb.GetTaskRequest(id=task_id))
    with pytest.raises(errors.TaskNotFoundError):
        await bob.cancel_task(pb.CancelTaskRequest(id=task_id))
    assert [len((await c.list_tasks(pb.ListTasksRequest())).tasks) for c in (ann, bob)] == [1, 0]
    await store.cancel(task_id, owner=owner)
    assert await cancel_outcome(store, task_id, owner=owner) == "canceled"

    async def echo(params, context):
        raise errors.InvalidParamsError(f"no scope in {ANN.split()[1]}")
        yield

    upstream.handler.on_message_send_stream = echo
    with pytest.raises(errors.InvalidParamsError, match=f"no scope in {ANN.split()[1]}"):
        await say(ann, "task").closed()
    assert not any({"cookie", "x-private"} & headers.keys() for headers in guard.seen)
    folder, _ = max(installations(), key=lambda installation: installation[1])
    dump = subprocess.run([folder / "pg_dump", url], capture_output=True, text=True, check=True)  # noqa: ASYNC221
    assert "no scope in [credential]" in dump.stdout
    assert "s3cret" not in dump.stdout


async def test_a_caller_whom_the_upstream_refuses_reads_and_records_nothing(
    stage, store, monkeypatch
):
    proxy = await stage.proxy((await stage.agent(wrap=(guard := Guard()))).url)
    for headers in ({}, {"authorization": "Bearer guess"}):
        response = await (await stage.http(**headers)).post(proxy.url, json=GET)
        assert (response.status_code, response.headers["www-authenticate"]) == (401, "Bearer")
        with pytest.raises(A2AClientError, match="401"):
            await say(await stage.client(proxy.url, **headers), "task").closed()
    assert (await store.contexts(owner=None)).items == []

    ann = await stage.client(proxy.url, authorization=ANN)
    stream = say(ann, "task", "completed")
    await stream.closed()
    guard.accepted.remove(ANN)
    monkeypatch.setattr(callers, "FRESH_SECONDS", 0)
    with pytest.raises(A2AClientError, match="401"):
        await ann.get_task(pb.GetTaskRequest(id=ids_of(stream)[0]))


async def test_while_the_upstream_is_down_only_known_callers_are_served_and_not_for_long(
    stage, monkeypatch
):
    monkeypatch.setattr(callers, "FRESH_SECONDS", 0)
    upstream = await stage.agent(wrap=Guard())
    proxy = await stage.proxy(upstream.url)
    ann, bob = [await stage.http(authorization=token) for token in (ANN, BOB)]
    await ann.post(proxy.url, json=GET)
    await upstream.stop()
    assert [(await http.post(proxy.url, json=GET)).status_code for http in (ann, bob)] == [200, 503]
    monkeypatch.setattr(callers, "STALE_SECONDS", 0)
    assert (await ann.post(proxy.url, json=GET)).status_code == 503


async def test_a_refusal_inside_a_200_is_no_welcome(stage):
    upstream = await stage.agent()

    async def unauthorized(params, context):
        raise errors.InvalidRequestError("unauthorized")

    upstream.handler.on_get_task = unauthorized
    proxy = await stage.proxy(upstream.url)
    assert (
        await (await stage.http(authorization=ANN)).post(proxy.url, json=GET)
    ).status_code == 502


@pytest.mark.parametrize("is_on_card", [True, False])
async def test_an_api_key_is_a_credential_if_the_card_or_an_option_names_it(stage, is_on_card):
    def name_key(agent_card):
        key = agent_card.security_schemes["key"].api_key_security_scheme
        key.location, key.name = "header", "X-Key"

    upstream = await stage.agent(
        wrap=Guard("x-key", "ab"), edit_card=name_key if is_on_card else None
    )
    proxy = await stage.proxy(upstream.url, credential_headers=() if is_on_card else ["X-Key:"])
    a, b = [await stage.client(proxy.url, **{"x-key": key}) for key in "ab"]
    await say(a, "task", "completed").closed()
    assert [len((await c.list_tasks(pb.ListTasksRequest())).tasks) for c in (a, b)] == [1, 0]


async def test_a_gateways_header_keeps_the_owner_as_tokens_change(stage, store):
    proxy = await stage.proxy((await stage.agent(wrap=Guard())).url, owner_header="X-User")
    before, after = [
        await stage.client(proxy.url, authorization=t, **{"x-user": "acme"}) for t in (ANN, BOB)
    ]
    await say(before, "task", "completed").closed()
    assert len((await after.list_tasks(pb.ListTasksRequest())).tasks) == 1
    assert await owner_of(store) == "acme"
    assert (
        await (await stage.http(authorization=ANN)).post(proxy.url, json=GET)
    ).status_code == 401


@pytest.mark.parametrize("is_empty", [True, False])
async def test_callers_without_credentials_get_no_list_that_the_upstream_does_not_give(
    stage, is_empty
):
    upstream = await stage.agent()

    async def no_list(params, context):
        if is_empty:
            return pb.ListTasksResponse()
        raise errors.UnsupportedOperationError

    upstream.handler.on_list_tasks = no_list
    client = await stage.client((await stage.proxy(upstream.url)).url)
    await say(client, "task", "completed").closed()
    with pytest.raises(errors.UnsupportedOperationError):
        await client.list_tasks(pb.ListTasksRequest())


async def test_behind_a_gateway_a_task_outlives_its_token(stage, store):
    upstream = await stage.agent(wrap=(guard := Guard()), streaming=False)
    proxy = await stage.proxy(upstream.url, owner_header="X-User")
    before, after = [
        await stage.client(proxy.url, authorization=t, **{"x-user": "acme"}) for t in (ANN, BOB)
    ]
    stream = await say(before, "task", "wait go", "completed").until("task")
    guard.accepted.remove(ANN)
    guard.seen.clear()
    await eventually(lambda: len(guard.seen) > 1)
    upstream.agent.gates["go"].set()
    await after.get_task(pb.GetTaskRequest(id=ids_of(stream)[0]))
    assert (await stream.closed())[-1] == "completed"


async def test_it_serves_only_the_tenant_of_the_upstreams_card(stage):
    def of_acme(agent_card):
        agent_card.supported_interfaces[0].tenant = "acme"

    upstream, tenants = await stage.agent(edit_card=of_acme), []
    send = upstream.handler.on_message_send_stream
    upstream.handler.on_message_send_stream = lambda params, context: (
        tenants.append(params.tenant) or send(params, context)
    )
    client = await stage.client((await stage.proxy(upstream.url)).url)
    await (stream := say(client, "task", "completed")).closed()
    assert tenants == ["acme"]
    task_id, other = ids_of(stream)[0], request("task")
    await client.get_task(pb.GetTaskRequest(id=task_id, tenant="acme"))
    other.tenant = "other"
    for call in (
        client.get_task(pb.GetTaskRequest(id=task_id, tenant="other")),
        client.list_tasks(pb.ListTasksRequest(tenant="other")),
        anext(client.send_message(other)),
    ):
        with pytest.raises(errors.InvalidParamsError, match="tenant 'other'"):
            await call


def test_an_owners_name_never_changes():
    assert (
        owner_name({"authorization": "Bearer x"}, b"salt")
        == "credential-da2e143179bb135f24bbba796e3efc76"
    )
