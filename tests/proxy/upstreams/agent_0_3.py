"""The scripted agent's simpler steps, on a2a-sdk 0.3. It runs in an environment of its own."""

import asyncio
import json
import socket

import uvicorn
from a2a.server.agent_execution import AgentExecutor
from a2a.server.apps import A2AStarletteApplication
from a2a.server.request_handlers import DefaultRequestHandler
from a2a.server.tasks import InMemoryTaskStore, TaskUpdater
from a2a.types import AgentCapabilities, AgentCard, Part, TaskState, TextPart
from a2a.utils import new_agent_text_message


class Agent(AgentExecutor):
    async def execute(self, context, event_queue):
        updater = TaskUpdater(event_queue, context.task_id, context.context_id)
        has_artifact = bool(context.current_task and context.current_task.artifacts)

        async def chunk(text):
            nonlocal has_artifact
            await updater.add_artifact([Part(TextPart(text=text))], "a", append=has_artifact)
            has_artifact = True

        for step in json.loads(context.get_user_input()):
            verb, _, rest = step.partition(" ")
            if verb == "task":
                # As many agents of 0.3 do, it begins with a status and no Task.
                await updater.submit()
            elif verb == "chunk":
                await chunk(rest)
            elif verb == "related":
                await chunk(",".join(context.message.reference_task_ids))
            elif verb == "extensions":
                await chunk(",".join(context.requested_extensions))
            elif verb == "reply":
                await event_queue.enqueue_event(new_agent_text_message(rest, context.context_id))
            elif verb == "sleep":
                await asyncio.sleep(float(rest))
            elif verb == "hang":
                await asyncio.Event().wait()
            elif verb == "raise":
                raise RuntimeError(rest)
            else:
                says = new_agent_text_message(rest, context.context_id, context.task_id)
                await updater.update_status(
                    TaskState(verb), says if rest else None, final=verb == "input-required"
                )

    async def cancel(self, context, event_queue):
        await TaskUpdater(event_queue, context.task_id, context.context_id).cancel()


listener = socket.create_server(("127.0.0.1", 0))
url = f"http://127.0.0.1:{listener.getsockname()[1]}"
card = AgentCard(
    name="scripted",
    description="scripted",
    version="1",
    url=url,
    capabilities=AgentCapabilities(streaming=True),
    default_input_modes=["text/plain"],
    default_output_modes=["text/plain"],
    skills=[],
)
app = A2AStarletteApplication(card, DefaultRequestHandler(Agent(), InMemoryTaskStore())).build()
print(url, flush=True)
uvicorn.Server(uvicorn.Config(app, log_level="critical")).run([listener])
