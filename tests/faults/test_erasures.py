"""People are erased at random moments of their work, among others who are not."""

import asyncio
import base64
import random
import re
import subprocess
from contextlib import suppress
from types import SimpleNamespace

import pytest
from a2a.client import ClientCallContext
from a2a.types import a2a_pb2 as pb

from eventstore import errors
from eventstore.postgres.binaries import installations
from tests.support.delegating import delegate
from tests.support.estate import estate
from tests.support.frames import eventually
from tests.support.postgres import value
from tests.support.scripted import Stream, request

MARK = b"zqmark"
# Files and webhooks' settings are stored in base64, and `pg_dump` writes bytes in hex.
FORMS = [MARK, *(base64.b64encode(b"x" * n + MARK + b"xx")[(0, 2, 3)[n] : 8] for n in range(3))]
FORMS += [form.hex().encode() for form in FORMS]
PLANNERS = "planner1", "planner2"
WITHHELD = "SELECT count(*) FROM eventstore.events WHERE more ->> 'withheld' = 'true'"
# By the top of each chain of links: whose work a task is.
WORK = """
    WITH RECURSIVE work AS (
        SELECT task_id, person, agent, redacted
        FROM headers WHERE delegated_from IS NULL
        UNION ALL
        SELECT t.task_id, w.person, t.agent, t.redacted FROM work w JOIN headers t ON t.delegated_from = w.task_id
    )
    SELECT person LIKE '[erased %', split_part(agent, '@', 1), redacted, count(*) FROM work GROUP BY 1, 2, 3
"""  # noqa: E501


def marks_in(content):
    """The first place of each form, with what is around it."""
    places = (content.find(form) for form in FORMS)
    return [content[max(at - 300, 0) : at + 100] for at in places if at >= 0]


class Person:
    def __init__(self, world, word, number, chance):
        self._world, self._chance = world, chance
        self.name, self.text = f"{word}-name-{number}", f"{word}-text-{number}"
        self.owner = "acme" if number % 2 else self.name
        self._user = f"acme/{self.name}" if number % 2 else self.name
        self.streams = []

    async def work(self):
        """Until each request has arrived. One that came after the erasure would be a new one."""
        await asyncio.gather(*(self.send(*self._job(kind)) for kind in range(5)))

    def _job(self, kind):
        chance, urls, text = self._chance, self._world.estate.urls, self.text
        nap = f"sleep {chance.uniform(0, 0.6):.2f}"
        # The gateway knows its callers by another name, so its tasks have another owner.
        slow = "task", "on-cancel silent", f"tick-stubbornly {text}", "completed"
        relayed = delegate(urls["proxy"], *slow, user="gateway")
        as_whom = chance.choice([self._user, f"{self.owner}/service", "workers"])
        steps = [
            [f"chunk {text}", nap, f"completed {text}"],
            [nap, f"raise {text}"],
            [f"tick-stubbornly {text}", "completed"],
            [nap, relayed, "completed"],
            [
                delegate(
                    urls["worker"],
                    *("task", f"chunk {text}", nap, relayed, "completed"),
                    user=as_whom,
                    cascade=chance.random() < 0.7,
                ),
                "completed",
            ],
        ][kind]
        hook = self._world.receiver.hook(self.name, token=text)
        params = request("task", *steps, context_id=chance.choice(["shared", None]), **hook)
        if kind in (0, 4):
            params.message.parts.append(pb.Part(raw=text.encode() * 6000, filename=self.name))
        return params, [chance.choice(PLANNERS) for _ in range(chance.choice([1, 2]))]

    async def send(self, params, planners):
        """A second time is a retry."""
        for planner in planners:
            call = ClientCallContext(service_parameters={"user": self._user})
            self.streams.append(
                stream := Stream(self._world.clients[planner].send_message(params, context=call))
            )
            await eventually(lambda stream=stream: stream.frames or stream.reading.done())

    async def be_erased(self):
        """As an officer would: cancel what is in the way, and ask again."""
        await asyncio.sleep(self._chance.uniform(0, 1))
        world, asked = self._world, {"subject": self.name, "reason": f"Asked for by {self.name}"}

        async def attempt():
            answer = await world.operator.post("/v1/redactions", json=asked)
            if answer.is_success:
                return answer.json()
            refusal = answer.json()["detail"]
            task_id, owner = re.match("Task '(.*)' of owner '(.*)' has not", refusal).groups()
            with suppress(errors.TaskFinishedError, errors.TaskNotFoundError):
                await world.store.cancel(task_id, owner=owner, reason=self.text)
            return None

        report = await eventually(attempt)
        assert (report["complete"], report["names"]) == (True, 1)


@pytest.fixture
async def world(url, store, stage, receiver, running_s3, tmp_path, monkeypatch):
    environment, s3 = running_s3
    for name, setting in environment.items():
        monkeypatch.setenv(name, setting)
    s3.create_bucket(Bucket=(bucket := f"erasures-{random.getrandbits(32)}"))
    upstream = await stage.agent()
    with estate(url, tmp_path, {"EVENTSTORE_FILES_URL": f"s3://{bucket}"}) as made:
        relay = "--upstream", upstream.url, "--credential-header", "user", "--drain", "1s"
        await asyncio.gather(
            *map(made.agent, (*PLANNERS, "worker")),
            made.command("proxy", *relay),
            made.command("serve"),
        )
        token = made.cli("token", "create", "--role", "operator").stdout.strip()
        operator = await stage.http(Authorization=f"Bearer {token}")
        operator.base_url = made.urls["serve"]
        clients = {name: await stage.client(made.urls[name]) for name in PLANNERS}

        def objects():
            listed = s3.list_objects_v2(Bucket=bucket).get("Contents", ())
            return [s3.get_object(Bucket=bucket, Key=one["Key"])["Body"].read() for one in listed]

        yield SimpleNamespace(
            estate=made,
            store=store,
            receiver=receiver,
            operator=operator,
            clients=clients,
            objects=objects,
        )
        upstream.agent.gates["enough"].set()


async def test_nothing_of_an_erased_person_is_left_and_nothing_of_anyone_elses_has_gone(
    world, url, sql, rounds, tmp_path
):
    def dump():
        folder, _ = max(installations(), key=lambda installation: installation[1])
        return subprocess.check_output([folder / "pg_dump", "--dbname", url])

    streams = []
    for seed in range(rounds * rounds // 4 or 1):
        chance = random.Random(seed)
        erased, others = (
            [Person(world, word, 2 * seed + n, random.Random(chance.random())) for n in range(2)]
            for word in (MARK.decode(), "kept")
        )
        await asyncio.gather(*(person.work() for person in (*erased, *others)))
        if seed == 0:
            assert marks_in(dump())
            assert any(map(marks_in, world.objects()))
        # The crash is to find work under way, however long the dump took.
        crashing, surviving = chance.sample(PLANNERS, 2)
        await others[0].send(request("task", "hang-once", "completed"), [crashing])
        # And one executor is to write after the erasure, however long that took. Only where the
        # owner stays does that leave an event.
        too_late, of_acme = tmp_path / f"erased {seed}", erased[1]
        steps = "task", f"wait-stubbornly-for-file {too_late}", f"chunk {of_acme.text}"
        await of_acme.send(request(*steps), [surviving])
        await asyncio.gather(world.estate.crash(crashing), *(one.be_erased() for one in erased))
        withheld = value(sql, WITHHELD)
        too_late.touch()
        await eventually(lambda before=withheld: value(sql, WITHHELD) > before)
        streams += [stream.reading for person in (*erased, *others) for stream in person.streams]
        await asyncio.wait(streams, timeout=30)
        await eventually(lambda: not value(sql, "SELECT count(*) FROM eventstore.leases"))
    assert all(stream.done() for stream in streams)
    assert (await world.operator.get(f"/v1/search?q={MARK.decode()}")).json()["items"] == []
    await world.estate.stop()

    assert marks_in(dump()) == []
    assert [found for content in world.objects() for found in marks_in(content)[:1]] == []
    left = [file for file in world.estate.tmpdir.rglob("*") if file.is_file()]
    assert [file for file in left if marks_in(file.read_bytes())] == []
    assert marks_in(world.estate.log_file.read_bytes()) == []
    found = await world.store.verify()
    assert (found.problems, found.files) == ([], len(world.objects()))

    sql.execute(
        "CREATE TEMP TABLE headers AS SELECT task_id, agent, redacted, delegated_from, "
        "(SELECT name FROM eventstore.names WHERE digest = subject) AS person FROM eventstore.tasks"
    )
    work = {tuple(kind): tasks for *kind, tasks in sql.execute(WORK)}
    print(f"Tasks by whether their person was erased, agent, and whether redacted: {work}")
    assert {(is_erased, is_redacted) for is_erased, _, is_redacted in work} == {
        (True, True),
        (False, False),
    }
    assert {agent for is_erased, agent, _ in work if is_erased} == {"planner", "worker", "scripted"}
    happened = {kind for (kind,) in sql.execute("SELECT DISTINCT type FROM eventstore.events")}
    assert happened >= {"request.retried", "execution.resumed", "execution.failed"}
    assert world.receiver.calls
