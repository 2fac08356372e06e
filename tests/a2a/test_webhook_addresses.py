"""The address that was checked is the one called. No test here leaves loopback."""

import socket
from itertools import chain, repeat

import httpx
import pytest

from eventstore.a2a import Webhooks
from eventstore.a2a.webhooks import addresses
from tests.support.apps import visitor
from tests.support.calls import start
from tests.support.frames import eventually
from tests.support.scripted import request

NAME = "hook.test"
# Nothing listens there, and it stands for a public address.
PUBLIC = "127.0.0.2"


@pytest.fixture
def dns(monkeypatch):
    """Gives a function that sets what each lookup of NAME gives. The last answer stays."""
    answers, look_up = iter(()), socket.getaddrinfo

    def getaddrinfo(host, *rest, **options):
        hosts = next(answers).split() if host in (NAME, NAME.encode()) else [host]
        return [found for one in hosts for found in look_up(one, *rest, **options)]

    def answer(*given):
        nonlocal answers
        answers = chain(given, repeat(given[-1]))

    async def is_public(url):
        return httpx.URL(url).host == PUBLIC

    monkeypatch.setattr(socket, "getaddrinfo", getaddrinfo)
    monkeypatch.setattr(addresses, "validate_push_notification_url", is_public)
    return answer


def hook(receiver):
    return {"task_push_notification_config": {"url": receiver.url.replace("127.0.0.1", NAME)}}


@pytest.mark.parametrize(
    ("checks", "error"), [(1, "The URL is not allowed"), (2, "ConnectError")], ids=["set", "call"]
)
async def test_a_host_that_changes_its_address_after_a_check_is_not_followed(
    serve, store, receiver, dns, checks, error
):
    dns(*[PUBLIC] * checks, "127.0.0.1")
    await visitor((await serve()).url).begin(**hook(receiver))
    [failing] = await eventually(store.failing_webhooks)
    assert (failing.last_error, dict(receiver.calls)) == (error, {})


async def test_one_private_address_among_public_ones_is_refused(serve, receiver, dns):
    dns(f"{PUBLIC} 127.0.0.1")
    with pytest.raises(Exception, match="does not send notifications"):
        await visitor((await serve()).url).send(request("task", **hook(receiver))).closed()


async def test_each_address_is_tried_under_the_hosts_own_name(make, store, receiver, dns):
    dns(f"{PUBLIC} 127.0.0.1")
    start(make(webhooks=Webhooks(store, private_hosts=[NAME])), "task", **hook(receiver))
    await receiver.until("task submitted")
    assert receiver.calls["t"][0].headers["host"].startswith(f"{NAME}:")


async def test_a_validator_of_ones_own_is_asked_after_the_lookup(make, store, receiver, dns):
    async def allows(url):
        asked.append(url)
        dns("127.0.0.1" if len(asked) == 1 else PUBLIC)
        return True

    asked = []
    dns("127.0.0.1")
    start(make(webhooks=receiver.webhooks(store, url_validator=allows)), "task", **hook(receiver))
    await receiver.until("task submitted")
    assert len(asked) == 2
