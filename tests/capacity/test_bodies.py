"""Slow bodies, and a full TMPDIR, at each kind of server."""

import asyncio
import json
from contextlib import AsyncExitStack, closing, suppress
from pathlib import Path
from urllib.parse import urlsplit

import httpx
import pytest
from starlette.responses import Response

from eventstore.access.rules import Role
from eventstore.access.tokens import create_token
from eventstore.capacity import uploads
from eventstore.cli.main import main as command
from eventstore.errors import OverloadedError
from tests.support.api import problem
from tests.support.capped import MIB, agent_server, capped, limit_files
from tests.support.frames import eventually, message, task
from tests.support.light_client import LightClient, encode

BEHIND, ROOM, HURRIED, WAIT = (
    f"eventstore.capacity.uploads:{name}"
    for name in ("BEHIND_SECONDS", "UNKNOWN_BYTES", "HURRIED_SECONDS", "WAIT_SECONDS")
)
KINDS = ["create_app", "proxy", "serve"]


def takes_only_known_tokens(app):
    async def checking(scope, receive, send):
        token = dict(scope["headers"]).get(b"authorization", b"")
        is_let_in = scope["method"] == "GET" or token.startswith(b"Bearer known")
        await (app if is_let_in else Response(status_code=401))(scope, receive, send)

    return checking


class Front:
    """A server, and how to send it a message."""

    def __init__(self, kind, server, store, stack):
        self.kind, self.server, self._store, self._stack = kind, server, store, stack
        self.path = "/v1/events" if kind == "serve" else "/"
        self._count = 0

    async def headers(self, name):
        """`serve` knows all its callers. Elsewhere, a name is known if it says so."""
        if self.kind == "serve":
            token = await create_token(self._store, Role("operator"), None, name)
            return {"Authorization": f"Bearer {token}"}
        user = {"user": name} if name.startswith("known") else {}
        return {"Authorization": f"Bearer {name}", "A2A-Version": "1.0", **user}

    def body(self, size):
        self._count += 1
        if self.kind == "serve":
            return encode(task(f"t{self._count}", ask="x" * size))
        asked = message(json.dumps(["task", "completed"]))
        asked["parts"].append({"data": "x" * size})
        params = {"message": asked, "configuration": {"historyLength": 0}}
        return encode({"jsonrpc": "2.0", "id": 1, "method": "SendMessage", "params": params})

    async def post(self, headers, size):
        with closing(LightClient(self.server.url, headers)) as client:
            async with asyncio.timeout(20):
                return await client.request("POST", self.path, self.body(size))

    async def begin(self, headers, length):
        """A request whose body is still to be sent."""
        address = urlsplit(self.server.url)
        reader, writer = await asyncio.open_connection(address.hostname, address.port)
        self._stack.callback(lambda: writer.transport.abort())
        fields = {"Host": address.netloc, "Content-Length": length, **headers}
        lines = [f"POST {self.path} HTTP/1.1", *(f"{k}: {v}" for k, v in fields.items()), "", ""]
        writer.write("\r\n".join(lines).encode())
        return reader, writer

    async def http(self, headers):
        made = httpx.AsyncClient(
            base_url=self.server.url, headers=headers, trust_env=False, verify=False, timeout=20
        )
        return await self._stack.enter_async_context(made)


@pytest.fixture
async def front(url, store, stage, key):
    async with AsyncExitStack() as stack:

        async def start(kind, *, wrap=None, **options):
            if kind == "create_app":
                program = [agent_server]
            elif kind == "proxy":
                upstream = await stage.agent(wrap=wrap)
                program = [command, "proxy", f"--upstream={upstream.url}", "--port=0"]
            else:
                program = [command, "serve", "--port=0", f"--key={key.file}"]
            server = await stack.enter_async_context(capped(*program, url=url, **options))
            return Front(kind, server, store, stack)

        yield start


def is_taken(answer):
    return answer.status in (200, 201) and "error" not in answer.json()


@pytest.mark.parametrize("kind", KINDS)
async def test_uploads_that_trickle_keep_nobody_waiting(front, kind):
    served = await front(kind)
    modest = await served.headers("modest")
    assert is_taken(await served.post(modest, 1))
    for number in range(32):
        if number % 8 == 0 or kind != "serve":
            headers = await served.headers(f"made up {number}")
        _, writer = await served.begin(headers, 100 * MIB)
        writer.write(b"{")
    # By its answer, the server has seen all that was sent before.
    await served.post(modest, 1)

    async def chunked():
        yield served.body(10)

    assert is_taken(await served.post(modest, 100_000))
    assert is_taken(await served.post(modest, 2 * MIB))
    assert (await (await served.http(modest)).post(served.path, content=chunked())).is_success


@pytest.mark.parametrize(
    ("kind", "names", "wrap"),
    [
        ("create_app", "made up {}", None),
        ("create_app", "known greedy", None),
        ("proxy", "known greedy", takes_only_known_tokens),
    ],
)
async def test_strangers_or_one_user_leave_places_for_the_uploads_of_others(
    front, kind, names, wrap
):
    served = await front(kind, wrap=wrap)
    for number in range(32):
        headers = await served.headers(names.format(number))
        if kind == "create_app":
            headers["Authorization"] += f" {number}"
        _, writer = await served.begin(headers, 100 * MIB)
        writer.write(b" " * (MIB + 1))
    await eventually(lambda: spooled(served.server) == 32)
    assert is_taken(await served.post(await served.headers("known modest"), 2 * MIB))
    assert is_taken(await served.post(await served.headers(names.format(0)), 100_000))


async def stalled_uploads(served, count):
    """Of strangers, oldest first. Gives the start of each one's answer, to come."""
    answers = []
    for number in range(count):
        reader, writer = await served.begin(await served.headers(f"made up {number}"), 100 * MIB)
        writer.write(b" " * (MIB + 1))
        await eventually(lambda n=number: spooled(served.server, MIB) == n + 1)
        answers.append(asyncio.create_task(reader.read(1000)))
    return answers


@pytest.mark.parametrize("kind", ["create_app", "proxy"])
async def test_strangers_hold_no_place_against_another_stranger(front, kind):
    served = await front(kind)
    answers = await stalled_uploads(served, 33)
    assert is_taken(await served.post(await served.headers("modest"), 2 * MIB))
    assert not any(answer.done() for answer in answers)


@pytest.mark.parametrize("kind", ["create_app", "proxy"])
async def test_the_oldest_slow_uploads_give_way_once_strangers_have_filled_their_room(front, kind):
    served = await front(kind, constants={ROOM: 8 * MIB + 8, HURRIED: 0.3})
    answers = await stalled_uploads(served, 8)
    assert is_taken(await served.post(await served.headers("modest"), 5 * MIB // 2))
    for refusal in await asyncio.gather(*answers[:3]):
        assert refusal.startswith(b"HTTP/1.1 503")
        assert b"retry-after" in refusal
    assert not any(answer.done() for answer in answers[3:])


async def test_quick_uploads_of_strangers_wait_for_room_and_all_arrive(front):
    # The room is on disk. In memory the four turns take 110 to 160 MB, by how far they overlap.
    served = await front("create_app", constants={ROOM: 2 * MIB}, megabytes=200)
    headers = await served.headers("modest")
    answers = await asyncio.gather(*(served.post(headers, 3 * MIB) for _ in range(4)))
    assert all(map(is_taken, answers))


async def test_a_strangers_wait_for_room_has_an_end(front):
    served = await front("create_app", constants={ROOM: 2 * MIB, HURRIED: 60, WAIT: 0.1})
    [oldest] = await stalled_uploads(served, 1)
    reader, writer = await served.begin(await served.headers("late"), 100 * MIB)
    writer.write(b" " * (MIB + 1))
    assert (await reader.read(12), oldest.done()) == (b"HTTP/1.1 503", False)
    assert is_taken(await served.post(await served.headers("known modest"), 2 * MIB))


async def test_a_slow_upload_goes_on_once_nobody_waits_for_its_room(monkeypatch):
    for name in ("UNKNOWN_BYTES", "HURRIED_SECONDS", "WAIT_SECONDS"):
        monkeypatch.setattr(uploads, name, 0)
    space, oldest, late = uploads.UploadSpace(), uploads.Arrival(), uploads.Arrival()

    async def slowly():
        yield await asyncio.sleep(0.01, b"more")

    async with space.holding(None, oldest), space.holding(None, late):
        await late.next_chunk(slowly())
        with pytest.raises(OverloadedError):
            await space.make_room(late)
        assert await oldest.next_chunk(slowly()) == b"more"


def spooled(server, size=MIB // 2):
    """How many of its temporary files have more than this."""
    count = 0
    for link in Path(f"/proc/{server.pid}/fd").iterdir():
        with suppress(FileNotFoundError):
            is_temporary = int(link.name) > 2 and str(link.readlink()).endswith("(deleted)")
            count += is_temporary and link.stat().st_size > size
    return count


@pytest.mark.parametrize("kind", ["create_app", "serve"])
async def test_a_body_below_the_least_rate_is_refused_however_well_it_began(front, kind):
    served = await front(kind, constants={BEHIND: 0.3})
    reader, writer = await served.begin(await served.headers("slow"), 100 * MIB)
    writer.write(b" " * 2 * MIB)
    answer = asyncio.create_task(reader.readuntil(b"}"))
    async with asyncio.timeout(20):
        while not (await asyncio.wait([answer], timeout=0.02))[0]:
            writer.write(b" ")
    assert answer.result().startswith(b"HTTP/1.1 400")
    assert b"8,192 bytes a second" in answer.result()


@pytest.mark.parametrize("kind", KINDS)
async def test_a_full_tmpdir_is_a_clear_503_until_there_is_room(front, kind):
    served = await front(kind)
    headers = await served.headers("ann")
    http = await served.http(headers)
    assert (await http.get("/readyz")).status_code == 200
    limit_files(served.server, 100_000)
    refused, ready = await served.post(headers, 200_000), await http.get("/readyz")
    assert (refused.status, "retry-after" in refused.headers) == (503, True)
    assert (ready.status_code, "TMPDIR" in ready.text, b"TMPDIR" in refused.body) == (503, 1, 1)
    assert is_taken(await served.post(headers, 10))
    limit_files(served.server, None)
    assert is_taken(await served.post(headers, 200_000))
    assert (await http.get("/readyz")).status_code == 200


async def test_an_answer_that_finds_no_room_in_tmpdir_is_a_clear_503(front, store):
    await store.append(task(ask="x" * 200_000), owner="ann")
    served = await front("serve")
    http = await served.http(await served.headers("ann"))
    limit_files(served.server, 100_000)
    paths = ["/v1/tasks/t", "/v1/contexts/c/events", "/v1/contexts/c/bundle", "/v1/history"]
    for path in paths:
        assert problem(await http.get(path)) == (503, "no-temporary-space"), path
    limit_files(served.server, None)
    assert [(await http.get(path)).status_code for path in paths] == [200] * 4
