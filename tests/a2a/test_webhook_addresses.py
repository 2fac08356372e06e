"""The address that was checked is the one called. No test here leaves loopback."""

import asyncio
import socket
import ssl
from datetime import UTC, datetime, timedelta
from itertools import chain, repeat

import httpx
import pytest
from cryptography import x509
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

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

    monkeypatch.setenv("no_proxy", "*")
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


def self_signed(host):
    """A certificate and its key, in PEM."""
    key, now = Ed25519PrivateKey.generate(), datetime.now(UTC)
    name = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, host)])
    terms = x509.CertificateBuilder(
        name, name, key.public_key(), 1, now - timedelta(1), now + timedelta(1)
    ).add_extension(x509.SubjectAlternativeName([x509.DNSName(host)]), critical=False)
    pem = serialization.Encoding.PEM
    secret = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    return terms.sign(key, None).public_bytes(pem) + secret


@pytest.mark.parametrize(
    ("certified", "error"), [(NAME, "HTTP 418"), ("other.test", "ConnectError")]
)
async def test_a_certificate_is_checked_against_the_hosts_name(
    make, store, dns, tmp_path, monkeypatch, certified, error
):
    async def answer(reader, writer):
        await reader.readuntil(b"}}")
        writer.write(b"HTTP/1.1 418 Reached\r\nContent-Length: 0\r\n\r\n")
        writer.close()

    (file := tmp_path / "both.pem").write_bytes(self_signed(certified))
    monkeypatch.setenv("SSL_CERT_FILE", str(file))
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(file)
    dns("127.0.0.1")
    async with await asyncio.start_server(answer, "127.0.0.1", 0, ssl=tls) as server:
        config = {"url": f"https://{NAME}:{server.sockets[0].getsockname()[1]}"}
        handler = make(webhooks=Webhooks(store, private_hosts=[NAME]))
        start(handler, "task", task_push_notification_config=config)
        [failing] = await eventually(store.failing_webhooks)
    assert failing.last_error == error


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
