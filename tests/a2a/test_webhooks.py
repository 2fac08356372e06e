"""Push notifications from the log."""

import asyncio
import base64
import itertools
import logging
from datetime import timedelta

import pytest
from a2a.plugins import PushPlugin, sequential
from a2a.server.tasks import InMemoryPushNotificationConfigStore
from a2a.types import a2a_pb2 as pb
from a2a.utils import errors
from a2a.utils.push_url_validator import validate_push_notification_url
from cryptography.fernet import Fernet

from eventstore.a2a.webhooks import delivery
from eventstore.errors import InvalidInputError
from tests.support.calls import NEW, follow_up, seen_by_client, send, start
from tests.support.cli import Cli
from tests.support.frames import eventually, task
from tests.support.postgres import all_that_is_stored, value
from tests.support.scripted import ScriptedAgent, request
from tests.support.sdk import ANYONE, caller

WEBHOOKS = "SELECT count(*) FROM eventstore.webhook_secrets"
WAITS = "task", "input-required"
SECRETS = {"token": "s3cret-token", "authentication": {"scheme": "Bearer", "credentials": "s3cret"}}


@pytest.fixture
def hooked(receiver, make, store):
    def hooked(on=store, webhooks=None, **options):
        options.setdefault("lease", 2)
        return make(on=on, webhooks=receiver.webhooks(on, **(webhooks or {})), **options)

    return hooked


def config(receiver, path="hook", **fields):
    return pb.TaskPushNotificationConfig(task_id="t", url=f"{receiver.url}/{path}", **fields)


async def listed(handler, context=ANYONE):
    params = pb.ListTaskPushNotificationConfigsRequest(task_id="t")
    found = await handler.on_list_task_push_notification_configs(params, context)
    return [one.id for one in found.configs]


async def test_a_webhook_is_told_all_that_a_stream_is_and_then_forgotten(
    replica, hooked, receiver, sql
):
    hooked(on=replica)
    steps = "task", "working", "chunks 150", "completed"
    stream = start(hooked(lease=60), *steps, **receiver.hook(**SECRETS))
    assert await receiver.until("completed") == await stream.closed()
    headers = [call.headers for call in receiver.calls["t"]]
    assert [int(h["eventstore-task-version"]) for h in headers] == list(range(1, 154))
    assert headers[0]["x-a2a-notification-token"] == "s3cret-token"
    assert headers[0]["authorization"] == "Bearer s3cret"
    await eventually(lambda: value(sql, WEBHOOKS) == 0)


async def test_the_sdks_push_methods_work_on_any_replica_and_only_for_the_owner(
    replica, hooked, receiver
):
    one, two = hooked(), hooked(on=replica)
    await start(one, *WAITS).closed()
    await start(one, *WAITS, context=caller("ann")).closed()
    for name in ("kept", "dropped"):
        await two.on_create_task_push_notification_config(config(receiver, name, id=name), ANYONE)
    assert (await listed(one), await listed(one, caller("ann"))) == (["kept", "dropped"], [])
    wanted = pb.GetTaskPushNotificationConfigRequest(task_id="t", id="kept")
    got = await one.on_get_task_push_notification_config(wanted, ANYONE)
    assert got == config(receiver, "kept", id="kept")
    with pytest.raises(errors.TaskNotFoundError):
        await one.on_create_task_push_notification_config(config(receiver), caller("bob"))
    unwanted = pb.DeleteTaskPushNotificationConfigRequest(task_id="t", id="dropped")
    await one.on_delete_task_push_notification_config(unwanted, ANYONE)

    await send(one, request("failed", task_id="t"), caller("ann")).closed()
    await follow_up(one, "working", "completed").closed()
    assert await receiver.until("completed") == ["working", "completed"]
    assert {call.path for call in receiver.calls["t"]} == {"kept"}


async def test_one_that_is_set_just_too_late_still_gets_the_ending(hooked, receiver):
    handler = hooked()
    await start(handler, "task", "completed").closed()
    await handler.on_create_task_push_notification_config(config(receiver), ANYONE)
    assert await receiver.until("completed") == ["completed"]


async def test_a_request_that_makes_no_task_leaves_no_webhook(hooked, receiver, sql):
    await start(hooked(), "reply hi", **receiver.hook()).closed()
    await eventually(lambda: value(sql, WEBHOOKS) == 0)
    assert not receiver.calls


@pytest.mark.parametrize("refusal", [503, 404, 307])
async def test_a_notification_that_is_refused_arrives_later_and_in_order(hooked, receiver, refusal):
    answers = iter([200, refusal, refusal])
    receiver.answer = lambda call: next(answers, 200)
    await start(hooked(), "task", "working", "chunk 1", "completed", **receiver.hook()).closed()
    assert await receiver.until("completed") == [
        "task submitted",
        "working",
        "chunk 1",
        "completed",
    ]
    assert [call.path for call in receiver.calls["t"]] == ["hook"] * 6


async def test_one_that_times_out_is_sent_again(hooked, receiver, store):
    receiver.client.timeout = 0.2
    await start(hooked(), "task", "completed", **receiver.hook("slow")).closed()
    assert (await eventually(store.failing_webhooks))[0].last_error == "ReadTimeout"
    receiver.may_answer.set()
    assert (await receiver.until("completed"))[-2:] == ["task submitted", "completed"]


async def test_a_slow_receiver_holds_up_no_other_and_no_agent(hooked, receiver):
    receiver.client.timeout = None
    handler = hooked()
    slow = [
        start(handler, "task", "completed", name=f"t{n}", **receiver.hook("slow"))
        for n in range(120)
    ]
    await asyncio.gather(*(stream.closed() for stream in slow))
    await start(handler, "task", "completed", **receiver.hook()).closed()
    await asyncio.wait_for(receiver.until("completed"), 20)
    assert not receiver.told("t0")
    receiver.may_answer.set()
    for n in range(120):
        await receiver.until("completed", f"t{n}")


async def test_it_is_told_of_a_cancel_while_parked_or_after_the_replica_died(
    distant, hooked, receiver, proxy, store
):
    doomed = hooked(on=distant, interrupted_task_timeout=0.01)
    start(doomed, *WAITS, name="parked", **receiver.hook())
    start(doomed, "task", "working", "hang", **receiver.hook())
    await receiver.until("input-required", "parked")
    await receiver.until("working")
    proxy.go_down()
    for name in ("parked", "t"):
        await store.cancel(name)
    hooked()
    for name in ("parked", "t"):
        assert (await receiver.until("canceled", name))[-1] == "canceled"


async def test_a_command_lists_what_is_given_up_and_retries_it(
    hooked, receiver, store, url, caplog
):
    receiver.answer = lambda call: 503
    handler = hooked(webhooks={"give_up_after": 0.1})
    await start(handler, "task", "completed", **receiver.hook("s3cret?s3cret")).closed()
    await eventually(lambda: "is given up: HTTP 503" in caplog.text)
    assert (await store.backlog(timedelta(hours=1))).given_up_webhooks == 1
    assert await store.failing_webhooks(owner="ann") == []
    assert await store.retry_webhooks(owner="ann") == 0
    await store.append(task("unhooked"))
    [listed] = (await store.tasks(failing_webhook=True)).items
    assert listed.webhook_error.endswith(": HTTP 503 (given up)")
    assert "s3cret" not in listed.webhook_error

    cli = Cli(url, COLUMNS="200")
    said = (await asyncio.to_thread(cli, "webhooks", "list")).stdout
    assert all(part in said for part in (receiver.url, "2 versions", "given up", "HTTP 503"))
    assert "s3cret" not in said
    receiver.answer = lambda call: 200
    assert await asyncio.to_thread(cli.json, "webhooks", "retry", "--task=t") == {"retried": 1}
    assert await receiver.until("completed") == ["task submitted", "completed"]
    assert await store.failing_webhooks() == []


async def test_credentials_reach_no_log_and_with_a_key_no_table(
    hooked, receiver, store, sql, caplog
):
    caplog.set_level(logging.DEBUG)
    answers = iter([503])
    receiver.answer = lambda call: next(answers, 200)
    handler = hooked(webhooks={"encryption_key": Fernet.generate_key()})
    await start(handler, *WAITS, **receiver.hook("s3cret?key=s3cret", **SECRETS)).closed()
    await receiver.until("input-required")
    assert "HTTP Request: POST" in caplog.text
    logged = [line.getMessage() for line in caplog.records if line.name != "uvicorn.access"]
    assert "s3cret" not in "".join(logged) + all_that_is_stored(sql)
    sealed = value(sql, "SELECT settings FROM eventstore.webhook_secrets")
    assert b"s3cret" not in base64.urlsafe_b64decode(sealed.removeprefix("plain:"))


async def test_the_sdks_validator_is_given_no_secret_to_log(hooked, receiver, caplog):
    sdks = validate_push_notification_url
    for handler in (
        hooked(webhooks={"url_validator": sdks}),
        hooked(webhooks={"url_validator": None}, push_url_validator=sdks),
    ):
        params = request("task", **receiver.hook("s3cret"))
        assert await seen_by_client(handler, "stream", params) == ["InvalidParamsError"]
    assert ("127.0.0.1" in caplog.text, "s3cret" in caplog.text) == (True, False)


async def test_a_key_can_be_rotated_and_a_server_without_it_says_so(hooked, receiver, store):
    old, new = Fernet.generate_key(), Fernet.generate_key()
    first = hooked(webhooks={"encryption_key": old})
    await start(first, *WAITS, **receiver.hook()).closed()
    await first.aclose()
    wrong = hooked(webhooks={"encryption_key": new})
    await store.cancel("t")
    assert "key" in (await eventually(store.failing_webhooks))[0].last_error
    await wrong.aclose()
    hooked(webhooks={"encryption_key": [new, old]})
    assert await receiver.until("canceled") == ["task submitted", "input-required", "canceled"]


@pytest.mark.parametrize("target", [{"task_id": "t"}, {"whole_owner": True}], ids=str)
async def test_a_redaction_takes_the_webhook_with_it(hooked, receiver, store, sql, target):
    receiver.answer = lambda call: 503
    params = request("task", "completed", **NEW, **receiver.hook())
    await send(hooked(), params, caller("ann")).closed()
    assert value(sql, WEBHOOKS) == 1
    await store.redact(**target, owner="ann", reason="asked")
    assert value(sql, WEBHOOKS) == 0
    assert receiver.url not in all_that_is_stored(sql)


async def test_a_url_is_checked_when_it_is_set_and_when_it_is_called(hooked, receiver, store):
    agent = ScriptedAgent()
    by_default = hooked(agent=agent, webhooks={"url_validator": None})
    params = request("task", "completed", **receiver.hook())
    assert await seen_by_client(by_default, "blocking", params) == ["InvalidParamsError"]
    assert not agent.happened
    await by_default.aclose()

    verdicts = iter([True])

    async def only_at_first(url):
        return next(verdicts, False)

    handler = hooked(webhooks={"url_validator": only_at_first})
    await start(handler, "task", "completed", **receiver.hook()).closed()
    assert (await eventually(store.failing_webhooks))[0].last_error == "The URL is not allowed"
    assert not receiver.calls


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"url": "ftp://127.0.0.1/"}, "http://"),
        ({"url": "127.0.0.1/hook"}, "http://"),
        ({"url": "http://127.0.0.1:99999/"}, "http://"),
        ({"token": "a\r\nX-Other: b"}, "printable"),
        ({"token": "x" * 40_000}, "bytes"),
        ({"id": "x" * 300}, "webhook id"),
    ],
    ids=lambda given: str(given)[:40],
)
async def test_bad_settings_are_refused_with_the_cause(hooked, receiver, sql, fields, cause):
    with pytest.raises(errors.InvalidParamsError, match=cause):
        await start(hooked(), "task", **receiver.hook(**fields)).closed()
    assert value(sql, "SELECT count(*) FROM eventstore.events") == value(sql, WEBHOOKS) == 0


async def test_a_task_has_a_hundred_webhooks_at_most(hooked, receiver):
    handler = hooked()
    await start(handler, *WAITS).closed()
    for number in [*range(100), 0]:
        one = config(receiver, id=str(number))
        await handler.on_create_task_push_notification_config(one, ANYONE)
    with pytest.raises(errors.InvalidParamsError, match="may have 100"):
        await handler.on_create_task_push_notification_config(config(receiver), ANYONE)


async def test_push_plugins_change_skip_and_hear_of_each_notification(hooked, receiver):
    results = []

    class Signing(PushPlugin):
        async def before_push_send(self, request):
            request.headers["Signature"] = "signed"
            request.skip = isinstance(request.event, pb.TaskArtifactUpdateEvent)

        async def on_push_sent(self, result):
            results.append((result.status_code, result.skipped))

    handler = hooked(plugins=sequential(Signing()))
    await start(handler, "task", "chunk 1", "completed", **receiver.hook()).closed()
    await handler.aclose()
    assert receiver.told() == ["task submitted", "completed"]
    assert results == [(200, False), (None, True), (200, False)]
    assert receiver.calls["t"][0].headers["signature"] == "signed"


async def test_webhooks_that_are_set_up_wrongly_say_how(replica, make, receiver, store):
    with pytest.raises(InvalidInputError, match="own store"):
        make(webhooks=receiver.webhooks(replica))
    with pytest.raises(InvalidInputError, match="in place of"):
        make(
            webhooks=receiver.webhooks(store),
            push_config_store=InMemoryPushNotificationConfigStore(),
        )
    with pytest.raises(InvalidInputError, match="generate_key"):
        receiver.webhooks(store, encryption_key="a password")


async def test_merged_tokens_are_told_once_each_and_numbered_apart(hooked, receiver, monkeypatch):
    monkeypatch.setattr(delivery, "_FIRST_PAUSE", 0.001)
    monkeypatch.setattr(delivery, "_LONGEST_PAUSE", 0.01)
    answers = itertools.cycle([200] * 7 + [500])
    receiver.answer = lambda call: next(answers) if call.path == "hook" else 200
    handler, tokens = hooked(), [f"chunk {n}" for n in range(12)]
    await start(handler, "task", *tokens, "input-required", **receiver.hook()).closed()
    await handler.on_create_task_push_notification_config(config(receiver, "late", id="2"), ANYONE)
    await follow_up(handler, "completed").closed()
    told = await receiver.until("completed", path="hook")
    assert told == ["task submitted", *tokens, "input-required", "completed"]
    await receiver.until("completed", path="late")
    numbers = {"hook": [], "late": []}
    for call in receiver.calls["t"]:
        numbers[call.path] += [int(call.headers["eventstore-task-version"])] * (call.status == 200)
    assert numbers == {"hook": [*range(1, 15), 16], "late": [16]}
