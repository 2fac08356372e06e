"""A client on a2a-sdk 0.3: it answers a question, cancels the work, and prints what it saw."""

import asyncio
import json
import sys

import httpx
from a2a.client import A2ACardResolver, ClientConfig, ClientFactory, create_text_message_object
from a2a.types import TaskIdParams, TaskQueryParams


async def main(url):
    async with httpx.AsyncClient(trust_env=False, timeout=30) as http:
        card = await A2ACardResolver(http, url).get_agent_card()
        client, seen = ClientFactory(ClientConfig(httpx_client=http)).create(card), []
        first = create_text_message_object(content=json.dumps(["task", "input-required Which?"]))
        async for task, _ in client.send_message(first):
            seen.append(task.status.state.value)
        answer = create_text_message_object(content=json.dumps(["working", "chunk half", "hang"]))
        answer.task_id, answer.context_id = task.id, task.context_id
        async for task, update in client.send_message(answer):
            seen.append(task.status.state.value)
            if getattr(update, "kind", None) == "artifact-update":
                await client.cancel_task(TaskIdParams(id=task.id))
        stored = await client.get_task(TaskQueryParams(id=task.id))
        print(json.dumps([seen, [part.root.text for part in stored.artifacts[0].parts]]))


asyncio.run(main(sys.argv[1]))
