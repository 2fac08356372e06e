"""Callers who are known by a verified JWT."""

import asyncio
import time

import pytest
from cryptography.hazmat.primitives.asymmetric import ec
from starlette.responses import Response

from eventstore.access import oidc
from eventstore.errors import InvalidInputError
from eventstore.proxy import callers
from tests.support.calls import on_record
from tests.support.frames import ending_of
from tests.support.issuer import FakeIssuer
from tests.support.plain_client import asking, text
from tests.support.proxying import Guard, cancel_outcome

SERVICE = "Bearer service-s3cret"


@pytest.fixture
async def issuer(stage):
    made = FakeIssuer()
    made.stop = (await stage.app(made.app)).stop
    return made


def checking_expiry(app):
    async def serve(scope, receive, send):
        token = dict(scope["headers"]).get(b"authorization", b"").decode().removeprefix("Bearer ")
        has_expired = oidc.expiry_of(token) < time.time()
        await (Response(status_code=401) if has_expired else app)(scope, receive, send)

    return serve


async def test_a_user_who_comes_back_with_a_new_token_approves_their_task(stage, store, issuer):
    proxy = await stage.proxy((await stage.plain_agent()).url, **issuer.options)
    before, after, bob = [
        await stage.plain_client(proxy, authorization=issuer.bearer(name))
        for name in ("ann", "ann", "bob")
    ]
    task_id = (await before.send(asking("input-required"))).task_id
    assert (await bob.get(task_id)).last["error"]["code"] == -32001
    assert (await after.send(asking("completed", taskId=task_id))).state == "completed"
    request = await on_record(store, "request.received", task_id, owner="ann")
    assert (request.subject, request.actor.id) == ("ann", "ann")


async def test_a_claim_may_name_the_owner_and_the_subject_stays_the_person(stage, store, issuer):
    agent = await stage.plain_agent()
    proxy = await stage.proxy(agent.url, **issuer.options, owner_claim="org")
    ann, bob, stray = [
        await stage.plain_client(proxy, authorization=issuer.bearer(name, org=org))
        for name, org in (("ann", 42), ("bob", "42"), ("eve", None))
    ]
    task_id = (await ann.send(asking("input-required"))).task_id
    assert (await bob.call("cancel", {"id": task_id})).state == "canceled"
    ending = await ending_of(store, task_id, owner="42")
    assert (ending.subject, ending.actor.id) == ("ann", "bob")
    refused = await stray.get(task_id)
    assert (refused.status, "'org'" in refused.frames[0]) == (403, True)


async def test_a_token_that_is_not_sound_reads_and_records_nothing(stage, store, issuer):
    agent = await stage.plain_agent()
    proxy = await stage.proxy(agent.url, **issuer.options)
    agent.calls.clear()
    for token in (
        "",
        "Bearer opaque",
        "Basic YTpi",
        issuer.bearer(lasts=-1),
        issuer.bearer(exp=None),
        issuer.bearer(sub=None),
        issuer.bearer(nbf=time.time() + 3600),
        issuer.bearer(aud="another-service"),
        issuer.bearer(aud=None),
        issuer.bearer(iss="https://elsewhere.example/"),
        issuer.bearer(key=ec.generate_private_key(ec.SECP256R1())),
        issuer.bearer(algorithm="none"),
        issuer.bearer(algorithm="HS256", key="s" * 32),
    ):
        answer = await (await stage.plain_client(proxy, authorization=token)).send(
            asking("completed")
        )
        assert (answer.status, answer.headers["www-authenticate"][:6]) == (401, "Bearer")
    assert (agent.calls, (await store.contexts(owner=None)).items, issuer.fetches) == ([], [], 1)


@pytest.mark.parametrize("is_verified", [True, False])
async def test_a_token_reads_nothing_once_it_has_expired_even_while_the_agent_is_down(
    stage, issuer, is_verified
):
    agent = await stage.plain_agent(wrap=checking_expiry)
    proxy = await stage.proxy(agent.url, **(issuer.options if is_verified else {}))
    await (await stage.plain_client(proxy, authorization=issuer.bearer())).send(asking("completed"))
    token = issuer.bearer(exp=(expiry := int(time.time()) + 3))
    client = await stage.plain_client(proxy, authorization=token)
    task_id = (await client.send(asking("completed"))).task_id
    await agent.stop()
    await asyncio.sleep(expiry - time.time())
    assert (await client.get(task_id)).status == (401 if is_verified else 503)


async def test_the_agent_may_still_refuse_a_sound_token_but_need_not_be_up(stage, issuer):
    ann = issuer.bearer()
    agent = await stage.plain_agent(wrap=Guard(accepted=[ann]))
    proxy = await stage.proxy(agent.url, **issuer.options)
    task_id = (
        await (await stage.plain_client(proxy, authorization=ann)).send(asking("completed"))
    ).task_id
    renewed = await stage.plain_client(proxy, authorization=issuer.bearer())
    assert (await renewed.get(task_id)).status == 401
    await agent.stop()
    assert (await renewed.get(task_id)).state == "completed"


@pytest.mark.parametrize("is_canceled", [False, True])
async def test_a_service_credential_takes_over_when_the_callers_token_expires(
    stage, store, issuer, is_canceled
):
    ann = issuer.bearer()
    agent = await stage.plain_agent(wrap=(guard := Guard(accepted=[ann, SERVICE])))
    proxy = await stage.proxy(agent.url, **issuer.options, service_credential=SERVICE.split()[1])
    client = await stage.plain_client(proxy, authorization=ann)
    steps = "auth-required", ["wait", "go"], text("done"), "completed"
    task_id = (await client.send(asking(*steps))).task_id
    guard.accepted.remove(ann)
    if is_canceled:
        await store.cancel(task_id, owner="ann")
    else:
        agent.gates["go"].set()
    outcome = await cancel_outcome(store, task_id, owner="ann")
    assert outcome == ("canceled" if is_canceled else "finished")


async def test_a_new_key_is_fetched_and_known_ones_outlast_their_issuer(stage, issuer, monkeypatch):
    monkeypatch.setattr(oidc, "RETRY_SECONDS", 0)
    monkeypatch.setattr(callers, "FRESH_SECONDS", 0)
    proxy = await stage.proxy((await stage.plain_agent()).url, **issuer.options)

    async def status_for(token):
        return (await (await stage.plain_client(proxy, authorization=token)).get("t")).status

    withdrawn = issuer.bearer()
    issuer.rotate()
    assert [await status_for(token) for token in (issuer.bearer(), withdrawn)] == [200, 401]
    await issuer.stop()
    known = issuer.bearer()
    issuer.rotate()
    assert [await status_for(token) for token in (known, issuer.bearer())] == [200, 503]


async def test_it_does_not_start_with_an_address_that_is_no_issuers(stage):
    agent = await stage.plain_agent()
    with pytest.raises(InvalidInputError, match="Check --oidc-issuer"):
        await stage.proxy(agent.url, oidc_issuer=agent.url, oidc_audience="a")


@pytest.mark.parametrize(("cookie", "is_shared"), [("session=hers", False), ("AWSALB=two", True)])
async def test_of_one_subjects_cookies_another_gets_only_a_balancers(
    stage, issuer, cookie, is_shared
):
    agent = await stage.plain_agent()
    proxy = await stage.proxy(agent.url, **issuer.options, owner_claim="org")
    for name in ("ann", "ann", "bob"):
        agent.answer_headers = {} if agent.tasks else {"Set-Cookie": cookie}
        client = await stage.plain_client(proxy, authorization=issuer.bearer(name, org="acme"))
        await client.send(asking("completed", contextId="chat"))
    sent = [call.headers.get("cookie") for call in agent.called("send")]
    assert sent == [None, cookie, cookie if is_shared else None]


@pytest.mark.parametrize("service", [SERVICE, None])
async def test_an_ending_after_the_token_has_expired_is_checked_or_marked(
    stage, store, issuer, service
):
    guard = Guard(accepted=[SERVICE])
    agent = await stage.plain_agent(wrap=lambda app: checking_expiry(guard(app)))
    proxy = await stage.proxy(agent.url, **issuer.options, service_credential=service)
    guard.accepted.add(token := issuer.bearer(lasts=3))
    client = await stage.plain_client(proxy, authorization=token)
    answer = await client.stream(asking(["sleep", 3], ["keep", {"text": "a"}], "completed"))
    ending = await ending_of(store, answer.task_id, owner="ann")
    assert answer.texts == ["a"] * bool(service)
    assert ("none of the credentials" in ending.more.get("unchecked", "")) == (not service)
