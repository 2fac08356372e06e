"""Runs agent frameworks with a scripted model, and keeps the A2A frames that carry its text.

Each framework gets a virtual environment of its own, since Strands needs a2a-sdk 0.3:

    adk        pip install "google-adk[a2a]" "a2a-sdk[http-server]"
    langgraph  pip install langchain "langgraph-cli[inmem]" "a2a-sdk[http-server]"
    strands    pip install "strands-agents[a2a]"

    python tests/text/record.py FRAMEWORK

A recording is a header, the request's message, and then a frame a line, without the JSON-RPC
envelope. A thought counts among what the header calls `said`. LangGraph's server listens on
loopback, and nothing else uses the network.
"""

import asyncio
import json
import socket
import subprocess
import sys
import tempfile
from functools import partial
from importlib.metadata import version
from pathlib import Path

import httpx

FOLDER = Path(__file__).parent / "recorded"
QUESTION = "How many plants opened in 2025?"
FIRST = ["Found", " 1", "2"]
THOUGHT = ["Only", " 3 of the 1", "2 are new."]
ANSWER = [
    *("3", " plants", " opened in ", "202", "5", " 🌱", ".\n\n"),
    *("| Plant", " | Staff |\n", "|---", "|---", "|\n", "| Graz | 1", "1", "0 |\n"),
    *("| Linz | 85 |\n", "| Wels | 40 |", "\n\n"),
    *("```", "python\n", "for plant in plants:", "\n", "    ", "print(plant)\n", "```"),
]
MESSAGE = {"messageId": "m", "role": "ROLE_USER", "parts": [{"text": QUESTION}]}
MESSAGE_0_3 = {
    "kind": "message",
    "messageId": "m",
    "role": "user",
    "parts": [{"kind": "text", "text": QUESTION}],
}


def list_plants(year: int) -> dict:
    """Lists the plants that opened in a year."""
    return {"plants": ["Graz", "Linz", "Wels"]}


async def execute(executor):
    """The message, and what an executor of a2a-sdk 1 puts in its queue."""
    from a2a.server.agent_execution import RequestContext
    from a2a.server.context import ServerCallContext
    from a2a.types import SendMessageRequest
    from a2a.utils.proto_utils import to_stream_response
    from google.protobuf.json_format import MessageToDict, ParseDict

    lines = [MESSAGE]

    class Queue:
        async def enqueue_event(self, event):
            lines.append(MessageToDict(to_stream_response(event)))

    request = ParseDict({"message": MESSAGE}, SendMessageRequest())
    await executor.execute(RequestContext(ServerCallContext(), request, "TASK", "CONTEXT"), Queue())
    return lines


async def call(http, path, *, is_0_3):
    """The message, and what a server streams in answer."""
    method = "message/stream" if is_0_3 else "SendStreamingMessage"
    message = MESSAGE_0_3 if is_0_3 else MESSAGE
    body = {"jsonrpc": "2.0", "id": 1, "method": method, "params": {"message": message}}
    headers = {"accept": "text/event-stream", "a2a-version": "0.3" if is_0_3 else "1.0"}
    response = (await http.post(path, json=body, headers=headers)).raise_for_status()
    events = [line[5:] for line in response.text.splitlines() if line.startswith("data:")]
    return [message, *(json.loads(event)["result"] for event in events)]


async def adk(*, is_new, streams=True, thinks=False):
    from google.adk.a2a.converters.request_converter import convert_a2a_request_to_agent_run_request
    from google.adk.a2a.executor.a2a_agent_executor import A2aAgentExecutor
    from google.adk.a2a.executor.config import A2aAgentExecutorConfig
    from google.adk.agents import LlmAgent
    from google.adk.agents.run_config import StreamingMode
    from google.adk.models import BaseLlm
    from google.adk.runners import InMemoryRunner
    from google.adk.utils.streaming_utils import StreamingResponseAggregator
    from google.genai import types

    class Model(BaseLlm):
        """ADK's own aggregator decides what is partial, as it does for Gemini."""

        async def generate_content_async(self, llm_request, stream=False):
            if llm_request.contents[-1].parts[0].function_response:
                parts = [types.Part(text=token, thought=True) for token in THOUGHT if thinks]
                parts += [types.Part(text=token) for token in ANSWER]
            else:
                parts = [types.Part(text=token) for token in FIRST]
                parts += [types.Part.from_function_call(name="list_plants", args={"year": 2025})]
            aggregator = StreamingResponseAggregator()
            for part in parts:
                reason = types.FinishReason.STOP if part is parts[-1] else None
                candidate = types.Candidate(content=types.ModelContent(part), finish_reason=reason)
                chunk = types.GenerateContentResponse(candidates=[candidate])
                async for response in aggregator.process_response(chunk):
                    if stream:
                        yield response
            yield aggregator.close()

    def convert(*arguments):
        request = convert_a2a_request_to_agent_run_request(*arguments)
        request.run_config.streaming_mode = StreamingMode.SSE if streams else StreamingMode.NONE
        return request

    agent = LlmAgent(name="plants", model=Model(model="scripted"), tools=[list_plants])
    config = A2aAgentExecutorConfig(request_converter=convert)
    runner = InMemoryRunner(agent)
    return await execute(A2aAgentExecutor(runner=runner, config=config, force_new_version=is_new))


async def strands(*, is_compliant):
    from strands import Agent, tool
    from strands.models import Model
    from strands.multiagent.a2a import A2AServer

    class Scripted(Model):
        update_config = structured_output = None

        def get_config(self):
            return {}

        async def stream(self, messages, *arguments, **options):
            has_result = "toolResult" in messages[-1]["content"][0]
            yield {"messageStart": {"role": "assistant"}}
            for token in ANSWER if has_result else FIRST:
                yield {"contentBlockDelta": {"delta": {"text": token}}}
            yield {"contentBlockStop": {}}
            if not has_result:
                use = {"toolUseId": "call-1", "name": "list_plants"}
                yield {"contentBlockStart": {"start": {"toolUse": use}}}
                yield {"contentBlockDelta": {"delta": {"toolUse": {"input": '{"year": 2025}'}}}}
                yield {"contentBlockStop": {}}
            yield {"messageStop": {"stopReason": "end_turn" if has_result else "tool_use"}}

    def agent(context_id):
        about = {"name": "plants", "description": "Knows the plants."}
        return Agent(Scripted(), tools=[tool(list_plants)], callback_handler=None, **about)

    server = A2AServer(agent_factory=agent, enable_a2a_compliant_streaming=is_compliant)
    transport = httpx.ASGITransport(server.to_starlette_app())
    async with httpx.AsyncClient(transport=transport, base_url="http://127.0.0.1") as http:
        return await call(http, "/", is_0_3=True)


def graph():
    from langchain.agents import create_agent
    from langchain_core.language_models import BaseChatModel
    from langchain_core.language_models.chat_models import generate_from_stream
    from langchain_core.messages import AIMessageChunk, ToolMessage
    from langchain_core.outputs import ChatGenerationChunk

    class Model(BaseChatModel):
        @property
        def _llm_type(self):
            return "scripted"

        def bind_tools(self, tools, **options):
            return self

        def _generate(self, messages, stop=None, run_manager=None, **options):
            return generate_from_stream(self._stream(messages))

        def _stream(self, messages, stop=None, run_manager=None, **options):
            has_result = isinstance(messages[-1], ToolMessage)
            for token in ANSWER if has_result else FIRST:
                yield ChatGenerationChunk(message=AIMessageChunk(token))
            if not has_result:
                use = {"index": 0, "id": "call-1", "name": "list_plants", "args": '{"year": 2025}'}
                yield ChatGenerationChunk(message=AIMessageChunk("", tool_call_chunks=[use]))

    return create_agent(Model(), [list_plants])


async def langgraph_plain():
    """LangGraph has no executor. This one is of the sort that its users write."""
    from a2a.server.tasks import TaskUpdater
    from a2a.types import Part, Task, TaskState, TaskStatus
    from langchain_core.messages import AIMessageChunk

    class Executor:
        async def execute(self, context, queue):
            ids = {"id": context.task_id, "context_id": context.context_id}
            status = TaskStatus(state=TaskState.TASK_STATE_SUBMITTED)
            await queue.enqueue_event(Task(**ids, status=status, history=[context.message]))
            updater = TaskUpdater(queue, context.task_id, context.context_id)
            question, said = {"messages": [context.get_user_input()]}, {}
            async for chunk, _ in graph().astream(question, stream_mode="messages"):
                if isinstance(chunk, AIMessageChunk) and chunk.text:
                    said[chunk.id] = said.get(chunk.id, "") + chunk.text
                    message = updater.new_agent_message([Part(text=chunk.text)])
                    await updater.update_status(TaskState.TASK_STATE_WORKING, message)
            *_, answer = said.values()
            await updater.add_artifact([Part(text=answer)], name="answer")
            await updater.complete()

    return await execute(Executor())


async def langgraph_server(*, is_0_3):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    options = {"port": port, "graphs": {"plants": f"{__file__}:graph"}}
    options |= {"disable_persistence": True, "allow_blocking": True}
    serve = f"from langgraph_api.cli import run_server; run_server(**{options})"
    # It inherits no variables: with a LangSmith key, the server would report its use.
    quiet = {"LANGGRAPH_NO_VERSION_CHECK": "true", "LANGSMITH_TRACING": "false"}
    with tempfile.TemporaryDirectory() as folder:
        server = await asyncio.create_subprocess_exec(
            sys.executable, "-B", "-c", serve, cwd=folder, env=quiet, stdout=subprocess.DEVNULL
        )
        try:
            transport = httpx.AsyncHTTPTransport(retries=8)
            base = f"http://127.0.0.1:{port}"
            async with httpx.AsyncClient(transport=transport, base_url=base, timeout=60) as http:
                [assistant] = (await http.post("/assistants/search", json={})).json()
                return await call(http, f"/a2a/{assistant['assistant_id']}", is_0_3=is_0_3)
        finally:
            server.terminate()
            await server.wait()


_ADK, _STRANDS = ["google-adk", "a2a-sdk"], ["strands-agents", "a2a-sdk"]
_PLAIN, _SERVER = (["langgraph", "langchain", last] for last in ("a2a-sdk", "langgraph-api"))
_RUNS = {
    "adk-status": (partial(adk, is_new=False, streams=False), _ADK),
    "adk-status-streamed": (partial(adk, is_new=False), _ADK),
    "adk-status-thought": (partial(adk, is_new=False, thinks=True), _ADK),
    "adk-artifacts": (partial(adk, is_new=True, streams=False), _ADK),
    "adk-artifacts-streamed": (partial(adk, is_new=True), _ADK),
    "adk-artifacts-thought": (partial(adk, is_new=True, thinks=True), _ADK),
    "langgraph-plain": (langgraph_plain, _PLAIN),
    "langgraph-server": (partial(langgraph_server, is_0_3=False), _SERVER),
    "langgraph-server-03": (partial(langgraph_server, is_0_3=True), _SERVER),
    "strands-legacy": (partial(strands, is_compliant=False), _STRANDS),
    "strands-compliant": (partial(strands, is_compliant=True), _STRANDS),
}


async def record(name):
    run, packages = _RUNS[name]
    said = [FIRST, THOUGHT, ANSWER] if name.endswith("-thought") else [FIRST, ANSWER]
    head = {
        "versions": {package: version(package) for package in packages},
        "said": ["".join(tokens) for tokens in said],
        "answer": "".join(ANSWER),
    }
    lines = [json.dumps(entry) + "\n" for entry in (head, *await run())]
    (FOLDER / f"{name}.jsonl").write_text("".join(lines))


async def main(framework):
    for name in _RUNS:
        if name.startswith(framework):
            await record(name)


if __name__ == "__main__":
    asyncio.run(main(*sys.argv[1:]))
