"""A complete A2A server on the store: an agent that says your words back, slowly.

    python examples/server.py 9000

It uses the database in EVENTSTORE_DATABASE_URL, or else the private one. It asks for no
credentials, so it listens on loopback only.

Start a second on another port, and a task that runs on either can be followed and canceled from
the other, or with `eventstore cancel`. Stop one with Ctrl-C, and it lets its tasks finish. Kill it,
and the other takes them over.
"""

import asyncio
import sys

import uvicorn
from a2a.server.agent_execution import AgentExecutor, RequestContext
from a2a.server.events import EventQueue
from a2a.server.tasks import TaskUpdater
from a2a.types import (
    AgentCapabilities,
    AgentCard,
    AgentInterface,
    AgentSkill,
    Part,
    Task,
    TaskState,
    TaskStatus,
)

from eventstore.a2a import create_app


class SlowEcho(AgentExecutor):
    async def execute(self, context: RequestContext, event_queue: EventQueue) -> None:
        await event_queue.enqueue_event(
            Task(
                id=context.task_id,
                context_id=context.context_id,
                status=TaskStatus(state=TaskState.TASK_STATE_SUBMITTED),
                history=[context.message],
            )
        )
        updater = TaskUpdater(event_queue, context.task_id, context.context_id)
        await updater.start_work()
        # After a crash this runs again, with the task as it was stored.
        artifacts = context.current_task.artifacts if context.current_task else []
        said = sum(len(artifact.parts) for artifact in artifacts)
        for number, word in enumerate(context.get_user_input().split()[said:], start=said):
            await asyncio.sleep(0.5)
            await updater.add_artifact([Part(text=f"{word} ")], "echo", append=number > 0)
        await updater.complete()

    async def cancel(self, context: RequestContext, event_queue: EventQueue) -> None:
        """The task is canceled already, and `execute` will be stopped. Clean up here."""


def main(port: int) -> None:
    about = "Says your words back, slowly."
    card = AgentCard(
        name="echo",
        description=about,
        version="1",
        supported_interfaces=[
            AgentInterface(
                url=f"http://127.0.0.1:{port}", protocol_binding="JSONRPC", protocol_version="1.0"
            )
        ],
        capabilities=AgentCapabilities(streaming=True, push_notifications=True),
        default_input_modes=["text/plain"],
        default_output_modes=["text/plain"],
        skills=[AgentSkill(id="echo", name="Echo", description=about, tags=["example"])],
    )
    # This agent can go on where it stopped. By default, a crashed replica's tasks fail.
    uvicorn.run(create_app(SlowEcho(), card, orphans="resume"), port=port)


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 9000)
