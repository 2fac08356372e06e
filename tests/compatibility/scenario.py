"""What a release writes for its fixture, and all that is read back. It uses only the public API.

`make_fixture.py` runs this with the release's own code, and the tests run `read` with today's.
When a release gains a kind of event or of stored data, add it here or in `served.py`.
"""

import asyncio
import json
import os
import re
import shutil
import sys
import tempfile
from contextlib import suppress
from datetime import timedelta
from pathlib import Path

import httpx
from a2a.server.agent_execution import AgentExecutor
from a2a.server.context import ServerCallContext
from a2a.types import a2a_pb2 as pb

from eventstore import Actor, EventStore, errors, generate_key
from eventstore.a2a import EventSourcedRequestHandler
from tests.compatibility import served
from tests.support.cli import Cli
from tests.support.frames import chunk, eventually, file_chunk, message, record, status, task
from tests.support.scripted import ChosenIds, ScriptedAgent, card, request

FILE = b"a file " * 10_000
AWKWARD = {"nul": "a\0b", "emoji": "🙂", "big": 2**70, "empty": {}}
KEYED_FRAME = chunk("keyed", "open", artifact="keyed")
KEYED_BATCH = [task("batch", "http"), chunk("in a batch", "batch"), status("completed", "batch")]
KEYED_REDACTION = {"reason": "over HTTP", "taskId": "batch-redacted"}


class Raising(AgentExecutor):
    """In this file, so that the traceback on record names no path."""

    async def execute(self, context, event_queue):
        raise RuntimeError("it broke")

    async def cancel(self, context, event_queue):
        """It is never running."""


async def write_with_the_library(store):
    acme = {"owner": "acme"}
    await record(store, task("first", ask="heat pumps", metadata=AWKWARD), **acme, subject="user-1")
    await record(store, file_chunk(FILE, "first"), status("completed", "first"), **acme)
    second = task("second", name="working", references=["first"])
    await record(store, second, chunk("partial ", "second"), **acme)
    await record(store, *[chunk("word ", "second", append=True)] * 9, **acme)
    await store.append({"message": message("and more", taskId="second")}, **acme)
    client = Actor("client", "user-1")
    await store.cancel("second", reason="reworded", superseded_by="third", actor=client, **acme)
    with suppress(errors.TaskFinishedError):
        await store.append(chunk("too late", "second"), **acme)
    await store.append(task("third", references=["first"]), **acme)
    await store.append(task("third", references=["first"], metadata={"step": 2}), **acme)
    await store.append({"message": message("no task", contextId="c")}, **acme)
    await store.note("Checked", task_id="second", actor=Actor("operator", "on-call"), **acme)

    await store.append(task("open", "mine", "working"))
    await store.append(task("open", "mine", "working"), idempotency_key="unchanged")
    await store.append(KEYED_FRAME, idempotency_key="frame")
    await store.append(task("hidden", "mine"))
    await store.hide("hidden")
    # With these, the log fills the first tile of its Merkle tree.
    await store.append_all([task("long", "long"), *[chunk("x", "long")] * 160])
    await store.append({"task": {"id": "no-context", "status": task()["task"]["status"]}})

    gone = task("gone", "erased"), file_chunk(b"secret " * 10_000, "gone"), status("failed", "gone")
    await record(store, *gone, **acme, subject="user-2")
    await store.redact(subject="user-2", reason="Erasure request", **acme)


async def write_with_the_handler(store):
    agent, caller = ScriptedAgent(), ServerCallContext()
    handler = EventSourcedRequestHandler(agent, store, card(), request_context_builder=ChosenIds())

    async def has(kind, times=1):
        events = [event async for event in store.context_events("served")]
        return sum(event.type == kind for event in events) >= times

    def send(*steps, **options):
        return handler.on_message_send(request(*steps, context_id="served", **options), caller)

    await send("reply hello")
    await send("task", "input-required", "wait go", metadata={"id": "talk"})
    follow_up = asyncio.create_task(send("working", "hang", task_id="talk"))
    await eventually(lambda: has("request.received", 3))
    agent.gates["go"].set()
    await eventually(lambda: has("task.status", 2))
    await handler.on_cancel_task(pb.CancelTaskRequest(id="talk"), caller)
    await follow_up
    await eventually(lambda: has("execution.stopped"))
    await handler.aclose()

    handler = EventSourcedRequestHandler(Raising(), store, card())
    with suppress(RuntimeError):
        await send()
    await handler.aclose()


async def administer(store, key, folder):
    released = await store.add_hold(context_id="c", owner="acme", reason="Case 1")
    await store.release_hold(released[0].id, reason="Settled")
    await store.add_hold(context_id="mine", reason="Case 2")
    await store.set_retention(owner="acme", redact_after=None)
    await store.remove_retention(owner="acme")
    await store.set_retention(owner=None, agent="triage", redact_after=timedelta(days=30))
    await store.export_history(owner="acme", key_file=key, output=folder / "acme.history")
    with tempfile.TemporaryDirectory() as scratch:
        other = Path(scratch, "other.key")
        generate_key(other, name="example.com/other")
        await store.checkpoint(other)
        await asyncio.to_thread(Path(f"{other}.checkpoint").unlink)
        await store.checkpoint(other)
        await store.rotate_key(other, Path(scratch, "next.key"))


async def write_over_http(cli, store):
    def create(name, *options):
        return cli("token", "create", "--name", name, *options).stdout.strip()

    tokens = {
        "operator": create("operator", "--role", "operator"),
        "acme": create("acme", "--role", "auditor", "--owner", "acme"),
        "revoked": create("revoked", "--role", "writer"),
        "limited": create("limited", "--role", "writer", "--rate", "9/s", "--expires", "90y"),
    }
    cli("token", "revoke", "revoked")
    await store.append(task("batch-redacted", "http", "completed"))
    with cli.running("serve", "--port", 0) as server:
        url = re.search(r"http\S+", server.stdout.readline())[0]
        return tokens, await keyed_requests(url, tokens["operator"])


async def keyed_requests(url, token):
    """Whenever they are sent again, they must get the same answers."""
    answers = []
    async with httpx.AsyncClient(base_url=url, trust_env=False, timeout=60) as http:
        for route, body in (("events", KEYED_BATCH), ("redactions", KEYED_REDACTION)):
            headers = {"Authorization": f"Bearer {token}", "Idempotency-Key": route}
            answer = await http.post(f"/v1/{route}", json=body, headers=headers)
            answers.append(answer.raise_for_status().json())
    # A redaction's retry has the counts alone.
    del answers[1]["examples"]
    return answers


async def read(store):
    """All that the library tells of the record, as JSON."""
    contexts = (await store.contexts(owner=None)).items
    tasks = (await store.tasks(owner=None)).items
    results = {
        "contexts": contexts,
        "tasks": tasks,
        "feed": [item async for item in store.feed(owner=None, follow=False)],
        "branches": [await store.branches(c.context_id, owner=c.owner) for c in contexts],
        "first versions": [
            (await store.task(t.task_id, owner=t.owner, version=1)).task for t in tasks
        ],
        "holds": await store.holds(owner=None),
        "rules": await store.retention_rules(owner=None),
        "acts": (await store.acts(owner=None)).items,
        "webhooks": await store.failing_webhooks(owner=None),
        "others": [
            await store.search("heat pump*", owner=None),
            await store.cancellations(owner=None),
            await store.compare("second", "third", owner="acme"),
            await store.activity(owner=None),
            await store.verify(),
        ],
    }
    return {name: [result.to_json() for result in found] for name, found in results.items()}


async def write(url, folder):
    await EventStore(url).migrate()
    key = folder / "test-only.key"
    public_key = generate_key(key, name="example.com/compatibility")
    async with EventStore(url, replica="replica-1") as store:
        await write_with_the_library(store)
        feed_cursor = (await store.activity(owner=None)).cursor
        await store.save_cursor("billing", feed_cursor)
        await store.checkpoint(key)
        shutil.copy(f"{key}.checkpoint", folder / "earlier.checkpoint")
        await write_with_the_handler(store)
        await served.write_finished_work(store)
        await served.write_steps(store)
        await administer(store, key, folder)
        tokens, keyed_answers = await write_over_http(Cli(url), store)
        for context_id in ("c", "erased"):
            output = folder / f"{context_id}.bundle.json"
            await store.export(context_id, owner="acme", key_file=key, output=output)
        assert (await store.archive(older_than=timedelta(0), to=folder / "archive")).tasks
        kept = {
            "publicKey": public_key,
            "feedCursor": feed_cursor,
            "tokens": tokens,
            "keyedAnswers": keyed_answers,
        }
        async with served.serving_elsewhere() as elsewhere:
            await served.leave_work_running(store, elsewhere)
            await store.update_search_index()
            kept["pageCursor"] = (await store.tasks(owner=None, limit=2)).next_cursor
            _keep(folder / "kept.json", kept)
            await store.append(chunk("unsealed", "crashed"))
            # As a crash would, which leaves its leases, and an event that waits to be sealed.
            os._exit(0)


async def answer(url, folder):
    # Until the dead process' lease has expired.
    await asyncio.sleep(2)
    async with EventStore(url) as store:
        _keep(folder / "answers.json", await read(store))


def _keep(file, value):
    file.write_text(json.dumps(value, indent=1) + "\n")


if __name__ == "__main__":
    asyncio.run({"write": write, "answer": answer}[sys.argv[1]](sys.argv[2], Path(sys.argv[3])))
