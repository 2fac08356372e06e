"""The same random calls to an agent itself, and through two proxies, get the same answers."""

import asyncio
import json
import random
import re
import uuid

import pytest

from tests.support.frames import eventually
from tests.support.plain_agent import ENDINGS, PAUSES
from tests.support.plain_client import Answer, PlainClient, asking
from tests.support.plain_dialects import DIALECTS
from tests.support.proxying import upstream_link

UUID = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}")
PARTS = [
    {"text": "plain"},
    {"text": ""},
    {"text": "NUL \0, emoji \U0001f600, line\r\n and \u2028"},
    {"text": "marked", "metadata": {"n": 3, "kind": "task", "state": "working"}},
    {"text": "with a field of tomorrow", "generation": 5},
    {"data": {"small": 3, "large": 9007199254740993, "float": 3.0, "nothing": None}},
    {"data": {"error": {"code": 1}, "deep": [[[{"parts": []}]]], "data": {}}},
]
# A client can make nothing of these, and the agent's task does not have them.
NOISE = [": ping\n\n", "event: hello\n\n", "data: [DONE]\n\n", 'data: {"half\n\n', "data: {}\n\n"]
CONVERSATIONS = 8


def pytest_generate_tests(metafunc):
    metafunc.parametrize("seed", range(100 if metafunc.config.getoption("--long") else 6))


def random_turn(rng, number, *, is_last):
    steps = [["refuse", rng.choice([429, 503, -32005, -32603])]] if rng.random() < 0.2 else []
    steps.append(["working"])
    for count in range(rng.randrange(5)):
        chunk = ["chunk", rng.choice(PARTS), rng.choice("ab")]
        note, noise = ["working", f"note {number}.{count}"], ["raw", rng.choice(NOISE)]
        steps.append(rng.choice([chunk, chunk, note, noise, ["sleep", 0.01]]))
    steps += [["keep", rng.choice(PARTS), f"unstreamed-{number}"]] * (rng.random() < 0.4)
    endings = ["completed", "failed", "rejected", "canceled"]
    ending = rng.choice(endings if is_last else ["input-required", "auth-required"])
    return [*steps, [ending, *rng.choice([[], [f"last of {number}"]])]]


def comparable(answer):
    """Without ids, noise, and what only one binding has of an error."""
    frames = [frame for frame in answer.frames if frame not in ("[DONE]", '{"half', {})]
    # The proxy's stream also has the artifacts that only the agent's task has.
    frames = [one for one in frames if "unstreamed-" not in str(one) or "'status'" in str(one)]
    for frame in frames:
        if isinstance(frame, dict) and "error" in frame:
            frame["error"] = frame["error"]["code"], frame["error"]["message"]
    text = UUID.sub("ID", json.dumps(frames, sort_keys=True))
    return answer.status, answer.headers.get("retry-after"), text


class Comparison:
    def __init__(self, stage, store, rng):
        self.stage, self.store, self.rng = stage, store, rng

    async def start(self):
        offered = self.rng.sample(DIALECTS, self.rng.choice([1, 1, 2, 4]))
        self.agent = await self.stage.plain_agent(*offered, streaming=self.rng.random() < 0.75)
        self.proxies = [await self.stage.proxy(self.agent.url, lease=0.5) for _ in range(2)]
        self.http = await self.stage.http()

    def clients(self, dialect):
        urls = self.agent.url, self.rng.choice(self.proxies).url
        return [PlainClient(self.http, url, dialect) for url in urls]

    async def restart(self, url):
        [index] = [index for index, proxy in enumerate(self.proxies) if proxy.url == url]
        await self.proxies[index].stop()
        self.proxies[index] = await self.stage.proxy(self.agent.url, lease=0.5)

    async def conversation(self):
        rng, ids, turns = self.rng, [None, None], self.rng.randint(1, 3)
        if rng.random() < 0.15:
            steps, way = [["reply", rng.choice(PARTS)]], rng.choice(["send", "stream"])
            await self.turn(steps, ids, way)
            return
        for number in range(turns):
            steps = random_turn(rng, number, is_last=number == turns - 1)
            ways = ["send", "send", "stream", "stream", "immediately", "restart", "cut", "error"]
            ids = await self.turn(steps, ids, rng.choice(ways))
            await self.compare("get", ids)
            if self.agent.tasks[ids[0]]["status"]["state"] in ENDINGS:
                break
            if rng.random() < 0.15:
                await self.compare("cancel", ids)
                break
        link = await upstream_link(self.store, ids[1])
        theirs = self.agent.tasks[link["taskId"]]
        await eventually(lambda: theirs["status"]["state"] in ENDINGS)
        ours = (await self.store.task(ids[1])).task.to_json()
        renamed = json.dumps(theirs, sort_keys=True).replace(link["taskId"], ids[1])
        renamed = renamed.replace(link["contextId"], ours["contextId"])
        assert comparable_task(json.dumps(ours, sort_keys=True)) == comparable_task(renamed)

    async def turn(self, steps, ids, way):
        """Gives the ids of the two tasks."""
        is_refused, gate = steps[0][0] == "refuse", str(uuid.UUID(int=self.rng.getrandbits(128)))
        if way in ("restart", "cut", "error"):
            extra = {"restart": [], "cut": [["cut"]], "error": [["error", -32603]]}[way]
            steps = [*steps[:-1], *extra, ["wait", gate], steps[-1]]
            way = way if self.agent.streaming else "immediately"
        clients = self.clients(self.rng.choice(DIALECTS))
        parts = self.rng.sample(PARTS, self.rng.randrange(3))
        messages = [asking(*steps, parts=parts, **({"taskId": i} if i else {})) for i in ids]
        for _ in range(1 + is_refused):
            pairs = zip(clients, messages, strict=True)
            answers = [await self.say(client, message, way) for client, message in pairs]
            # Where one side has polled or was cut off, only the tasks can be compared.
            is_polled = way == "stream" and not self.agent.streaming and steps[0][0] != "reply"
            if is_refused or not (is_polled or way in ("restart", "cut")):
                assert comparable(answers[1]) == comparable(answers[0])
            is_refused = False
        if way == "restart":
            await self.restart(clients[1].url)
        self.agent.gates[gate].set()
        ids = [answer.task_id for answer in answers]
        await eventually(
            lambda: all(t["status"]["state"] in ENDINGS | PAUSES for t in self.agent.tasks.values())
        )
        return ids

    async def say(self, client, message, way):
        if way in ("send", "immediately"):
            return await client.send(message, immediately=way == "immediately")
        if way in ("stream", "error"):
            return await client.stream(message)
        async with client.calling("stream", client.params(message)) as (response, frames):
            return Answer(response.status_code, response.headers, [await anext(frames)])

    async def compare(self, name, ids):
        direct, through = self.clients(self.rng.choice(DIALECTS))
        expected = comparable(await direct.call(name, {"id": ids[0]}))
        # A turn that was cut off, or lost with its proxy, takes a moment to be taken up.
        for _ in range(600 if name == "get" else 1):
            if (got := comparable(await through.call(name, {"id": ids[1]}))) == expected:
                break
            await asyncio.sleep(0.05)
        if name == "cancel":
            # The proxy's cancel is its own, and has its own time.
            got = *got[:2], re.sub(r', "timestamp": "[^"]*"', "", got[2])
        assert got == expected


def comparable_task(text):
    """But for the time of a cancel that the proxy itself has made."""
    return re.sub(r', "timestamp": "[^"]*"', "", text)


@pytest.mark.timeout(300)
async def test_answers_are_equal_but_for_ids_and_the_record_is_the_agents_own(stage, store, seed):
    comparison = Comparison(stage, store, random.Random(seed))
    await comparison.start()
    for _ in range(CONVERSATIONS):
        await comparison.conversation()
