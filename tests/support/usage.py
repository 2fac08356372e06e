"""Agents that make model calls, and what the store counts of them."""

import json
from pathlib import Path
from types import SimpleNamespace

from a2a.server.agent_execution import AgentExecutor
from a2a.server.tasks import TaskUpdater
from a2a.types import a2a_pb2 as pb
from google.protobuf.json_format import ParseDict
from opentelemetry.trace import set_span_in_context

_FOLDER = Path(__file__).parents[1] / "usage" / "recorded"
RECORDINGS = sorted(file.stem for file in _FOLDER.glob("*.jsonl"))
_FRAMES = {
    "Task": "task",
    "TaskStatusUpdateEvent": "statusUpdate",
    "TaskArtifactUpdateEvent": "artifactUpdate",
}
_COUNTED = """
    SELECT u.model, u.input_tokens, u.output_tokens, u.cache_read_tokens, u.cost::float8
    FROM eventstore.tasks t, eventstore.usage_of(t.owner, t.task_id) u
    WHERE t.task_id = coalesce(%s, t.task_id) ORDER BY u.sequence, u.input_tokens
"""


def counted(sql, task_id=None):
    names = "model", "input", "output", "cached", "cost"
    rows = sql.execute(_COUNTED, [task_id])
    return [SimpleNamespace(**dict(zip(names, row, strict=True))) for row in rows]


def sizes(sql, task_id=None):
    return [(call.input, call.output) for call in counted(sql, task_id)]


def totals(sql, task_id=None):
    calls = counted(sql, task_id)
    names = {"input": "input", "output": "output", "cacheRead": "cached"}
    return {key: sum(getattr(call, name) for call in calls) for key, name in names.items()}


class Doing(AgentExecutor):
    """Makes a task, awaits `work(updater)`, and completes the task."""

    def __init__(self, work):
        self._work = work

    async def execute(self, context, event_queue):
        ids = {"id": context.task_id, "context_id": context.context_id}
        await event_queue.enqueue_event(pb.Task(**ids, status={"state": pb.TASK_STATE_WORKING}))
        updater = TaskUpdater(event_queue, context.task_id, context.context_id)
        await self._work(updater)
        await updater.complete()

    async def cancel(self, context, event_queue):
        pass


class Recording(AgentExecutor):
    """Makes the spans and sends the frames of a framework's run, from tests/usage/record.py."""

    def __init__(self, name, provider=None, *, has_metadata=True):
        head, self._entries = (_FOLDER / f"{name}.jsonl").read_text().split("\n", 1)
        self.totals = json.loads(head)["totals"]
        self._provider = provider
        self._sends = has_metadata and name.startswith("adk")

    @property
    def frames(self):
        entries = map(json.loads, self._entries.splitlines())
        return [{_FRAMES[entry["send"]]: entry["body"]} for entry in entries if "send" in entry]

    async def execute(self, context, event_queue):
        if self._sends:
            await self._play(context, event_queue)
        else:
            await Doing(lambda _: self._play(context, None)).execute(context, event_queue)

    async def cancel(self, context, event_queue):
        pass

    async def _play(self, context, queue):
        text = self._entries.replace('"TASK"', json.dumps(context.task_id))
        text, spans = text.replace('"CONTEXT"', json.dumps(context.context_id)), {}
        for entry in map(json.loads, text.splitlines()):
            if "send" in entry and queue:
                await queue.enqueue_event(ParseDict(entry["body"], getattr(pb, entry["send"])()))
            elif "start" in entry and self._provider:
                above = spans.get(entry["parent"])
                spans[entry["start"]] = self._provider.get_tracer(entry["by"]).start_span(
                    entry["name"],
                    above and set_span_in_context(above),
                    attributes=entry["attributes"],
                )
            elif "end" in entry and self._provider:
                spans[entry["end"]].set_attributes(entry["attributes"])
                spans[entry["end"]].end()
