"""Runs agent frameworks with scripted models, and keeps their spans, frames and token totals.

    pip install . google-adk langchain langchain-openai "pydantic-ai-slim[openai]" \
        opentelemetry-instrumentation-langchain opentelemetry-instrumentation-genai-langchain \
        opentelemetry-instrumentation-genai-openai
    python tests/usage/record.py [NAME...]

Each run has a process of its own, since instrumentation is global. None uses the network.
"""

import asyncio
import json
import subprocess
import sys
from contextvars import ContextVar
from functools import partial
from importlib.metadata import version
from pathlib import Path

from opentelemetry import trace
from opentelemetry.sdk.trace import SpanProcessor, TracerProvider

FOLDER = Path(__file__).parent / "recorded"
QUESTION, WORDS = "Where is order 7?", ["It ", "has ", "shipped."]
_LONGEST = 60
_is_elsewhere = ContextVar("is_elsewhere", default=False)


def find_order(order: int) -> dict:
    """Looks an order up."""
    return {"order": order, "state": "shipped"}


class Tape(SpanProcessor):
    """What happened, in order. A span is known by its number."""

    def __init__(self):
        self.entries, self._numbers = [], {}

    def on_start(self, span, parent_context=None):
        scope = span.instrumentation_scope.name
        if _is_elsewhere.get() or scope == "a2a-python-sdk":
            return
        number = self._numbers[span.context.span_id] = len(self._numbers)
        parent = span.parent and self._numbers.get(span.parent.span_id)
        self._add(span, start=number, parent=parent, name=span.name, by=scope)

    def on_end(self, span):
        if span.context.span_id in self._numbers:
            self._add(span, end=self._numbers[span.context.span_id])

    async def enqueue_event(self, event):
        from google.protobuf.json_format import MessageToDict

        body = MessageToDict(event)
        custom = body.get("artifact", {}).get("metadata", {}).get("adk_custom_metadata", {})
        # Whole copies of a child's request and answer would be most of the file.
        custom |= {key: {} for key in ("a2a:request", "a2a:response") if key in custom}
        self.entries.append({"send": type(event).__name__, "body": body})

    def _add(self, span, **entry):
        attributes = {
            key: value[:_LONGEST] if isinstance(value, str) else value
            for key, value in span.attributes.items()
            if not key.startswith("traceloop.association.")
        }
        self.entries.append({**entry, "attributes": attributes})


async def adk(tape, *, streams, is_new, has_child=False):
    from a2a.server.agent_execution import RequestContext
    from a2a.server.context import ServerCallContext
    from a2a.types import a2a_pb2 as pb
    from google.adk.a2a.converters.request_converter import convert_a2a_request_to_agent_run_request
    from google.adk.a2a.executor.a2a_agent_executor import A2aAgentExecutor
    from google.adk.a2a.executor.config import A2aAgentExecutorConfig
    from google.adk.agents import LlmAgent, SequentialAgent
    from google.adk.agents.run_config import StreamingMode
    from google.adk.models import BaseLlm, LlmResponse
    from google.adk.runners import InMemoryRunner
    from google.adk.telemetry._token_usage import TokenUsage
    from google.genai import types

    def response(part, prompt, candidates, partial=None, **counts):
        usage = types.GenerateContentResponseUsageMetadata(
            prompt_token_count=prompt, candidates_token_count=candidates, **counts
        )
        content = types.Content(role="model", parts=[part])
        return LlmResponse(content=content, usage_metadata=usage, partial=partial)

    class Model(BaseLlm):
        async def generate_content_async(self, llm_request, stream=False):
            if not llm_request.contents[-1].parts[0].function_response:
                call = types.Part.from_function_call(name="find_order", args={"order": 7})
                yield response(call, 1200, 20, thoughts_token_count=60)
                return
            answer = partial(response, prompt=1300, cached_content_token_count=1000)
            for count, word in enumerate(WORDS if stream else (), start=1):
                yield answer(types.Part(text=word), candidates=count, partial=True)
            yield answer(types.Part(text="".join(WORDS)), candidates=len(WORDS))

    def convert(*arguments):
        request = convert_a2a_request_to_agent_run_request(*arguments)
        request.run_config.streaming_mode = StreamingMode.SSE if streams else StreamingMode.NONE
        return request

    def executor_of(runner):
        config = A2aAgentExecutorConfig(request_converter=convert)
        return A2aAgentExecutor(runner=runner, config=config, force_new_version=is_new)

    def shop():
        return LlmAgent(name="shop", model=Model(model="gemini-2.5-flash"), tools=[find_order])

    agent = shop()
    if has_child:
        child = remote(executor_of(InMemoryRunner(shop())), streams)
        agent = SequentialAgent(name="both", sub_agents=[agent, child])
    executor = executor_of(runner := InMemoryRunner(agent))
    message = pb.Message(message_id="m", role=pb.ROLE_USER, parts=[pb.Part(text=QUESTION)])
    request = pb.SendMessageRequest(message=message)
    await executor.execute(RequestContext(ServerCallContext(), request, "TASK", "CONTEXT"), tape)

    sessions, app = runner.session_service, {"app_name": runner.app_name}
    [found] = (await sessions.list_sessions(**app)).sessions
    session = await sessions.get_session(**app, user_id=found.user_id, session_id=found.id)
    total, event_of_child = TokenUsage(), None
    for event in session.events:
        if event.author == "shop":
            total.add(TokenUsage.from_usage_metadata(event.usage_metadata))
        elif event.usage_metadata:
            event_of_child = event
    assert not has_child or event_of_child, "ADK no longer passes a child's usage on"
    return total.input_tokens, total.output_tokens, total.cache_read_input_tokens


def remote(executor, streams):
    """Its spans are not kept, as if it were in another process."""
    import httpx
    from a2a.client import ClientConfig, ClientFactory
    from a2a.server.request_handlers import DefaultRequestHandler
    from a2a.server.routes import create_jsonrpc_routes
    from a2a.server.tasks import InMemoryTaskStore
    from a2a.types import a2a_pb2 as pb
    from google.adk.agents.remote_a2a_agent import RemoteA2aAgent
    from starlette.applications import Starlette

    way = {"url": "http://127.0.0.1/", "protocol_binding": "JSONRPC", "protocol_version": "1.0"}
    card = pb.AgentCard(name="child", supported_interfaces=[way], capabilities={"streaming": True})
    handler = DefaultRequestHandler(executor, InMemoryTaskStore(), card)
    routes = Starlette(routes=create_jsonrpc_routes(handler, "/"))

    async def app(*call):
        await asyncio.create_task(elsewhere(*call))

    async def elsewhere(*call):
        _is_elsewhere.set(True)
        await routes(*call)

    http = httpx.AsyncClient(transport=httpx.ASGITransport(app))
    factory = ClientFactory(ClientConfig(streaming=streams, httpx_client=http))
    return RemoteA2aAgent("child", card, a2a_client_factory=factory, use_legacy=False)


def openai_client():
    """The official client, whose transport is a script."""
    import httpx2
    from openai import AsyncOpenAI

    def answer(request):
        asked = json.loads(request.content)
        if asked["messages"][-1]["role"] == "tool":
            usage = {"prompt_tokens": 1300, "completion_tokens": 3}
            usage["prompt_tokens_details"] = {"cached_tokens": 1024}
            whole, reason = {"content": "".join(WORDS)}, "stop"
            deltas = [{"content": word} for word in WORDS]
        else:
            usage = {"prompt_tokens": 1200, "completion_tokens": 80}
            usage["completion_tokens_details"] = {"reasoning_tokens": 60}
            function = {"name": "find_order", "arguments": '{"order": 7}'}
            call = {"index": 0, "id": "call-1", "type": "function", "function": function}
            whole, reason = {"tool_calls": [call]}, "tool_calls"
            deltas = [whole]
        usage["total_tokens"] = usage["prompt_tokens"] + usage["completion_tokens"]
        head = {"id": f"answer-{reason}", "created": 1, "model": "gpt-4o-2024-08-06"}
        role = {"role": "assistant"}
        if not asked.get("stream"):
            choice = {"index": 0, "message": role | whole, "finish_reason": reason}
            body = head | {"object": "chat.completion", "choices": [choice], "usage": usage}
            return httpx2.Response(200, json=body)
        chunks = [{"choices": [{"index": 0, "delta": role | delta}]} for delta in deltas]
        chunks.append({"choices": [{"index": 0, "delta": {}, "finish_reason": reason}]})
        chunks.append({"choices": [], "usage": usage})
        head["object"] = "chat.completion.chunk"
        text = "".join(f"data: {json.dumps(head | chunk)}\n\n" for chunk in chunks)
        return httpx2.Response(200, text=text, headers={"content-type": "text/event-stream"})

    http = httpx2.AsyncClient(transport=httpx2.MockTransport(answer))
    return AsyncOpenAI(api_key="none", base_url="http://127.0.0.1/v1", http_client=http)


def instrument_openai():
    from opentelemetry.instrumentation.genai.openai import OpenAIInstrumentor

    OpenAIInstrumentor().instrument()


async def langgraph(tape, *, streams, by, with_client=False):
    from langchain.agents import create_agent
    from langchain_core.callbacks import UsageMetadataCallbackHandler
    from langchain_openai import ChatOpenAI

    if by == "opentelemetry":
        from opentelemetry.instrumentation.genai.langchain import LangChainInstrumentor

        LangChainInstrumentor().instrument()
    else:
        from opentelemetry.instrumentation.langchain import LangchainInstrumentor

        LangchainInstrumentor().instrument()
    if with_client:
        instrument_openai()
    client = openai_client()
    model = ChatOpenAI(
        model="gpt-4o",
        api_key="none",
        base_url=str(client.base_url),
        root_async_client=client,
        async_client=client.chat.completions,
        streaming=streams,
        stream_usage=True,
    )
    counter = UsageMetadataCallbackHandler()
    graph = create_agent(model, [find_order])
    await graph.ainvoke({"messages": [QUESTION]}, {"callbacks": [counter]})
    [total] = counter.usage_metadata.values()
    return total["input_tokens"], total["output_tokens"], total["input_token_details"]["cache_read"]


async def pydantic_ai(tape, *, streams, with_client=False):
    from pydantic_ai import Agent
    from pydantic_ai.models.openai import OpenAIChatModel
    from pydantic_ai.providers.openai import OpenAIProvider

    Agent.instrument_all()
    if with_client:
        instrument_openai()
    model = OpenAIChatModel("gpt-4o", provider=OpenAIProvider(openai_client=openai_client()))
    agent = Agent(model, name="shop", tools=[find_order])
    if streams:
        async with agent.run_stream(QUESTION) as result:
            await result.get_output()
    else:
        result = await agent.run(QUESTION)
    return result.usage.input_tokens, result.usage.output_tokens, result.usage.cache_read_tokens


_OFFICIAL, _CLIENT = (f"opentelemetry-instrumentation-genai-{of}" for of in ("langchain", "openai"))
_RUNS = {
    "adk": (partial(adk, is_new=False), ["google-adk"]),
    "adk-artifacts": (partial(adk, is_new=True), ["google-adk"]),
    "adk-parent": (partial(adk, is_new=True, has_child=True), ["google-adk"]),
    "langgraph": (partial(langgraph, by="opentelemetry"), ["langgraph", _OFFICIAL]),
    "langgraph-openllmetry": (
        partial(langgraph, by="openllmetry"),
        ["langgraph", "opentelemetry-instrumentation-langchain"],
    ),
    "langgraph-openllmetry-client": (
        partial(langgraph, by="openllmetry", with_client=True),
        ["langgraph", "opentelemetry-instrumentation-langchain", _CLIENT],
    ),
    "pydantic-ai": (pydantic_ai, ["pydantic-ai-slim"]),
    "pydantic-ai-client": (partial(pydantic_ai, with_client=True), ["pydantic-ai-slim", _CLIENT]),
}


def record(name):
    run, packages = _RUNS[name.removesuffix("-streamed")]
    provider = TracerProvider()
    provider.add_span_processor(tape := Tape())
    trace.set_tracer_provider(provider)
    totals = asyncio.run(run(tape, streams=name.endswith("-streamed")))
    head = {
        "versions": {package: version(package) for package in packages},
        "totals": dict(zip(("input", "output", "cacheRead"), totals, strict=True)),
    }
    lines = [json.dumps(entry) + "\n" for entry in (head, *tape.entries)]
    (FOLDER / f"{name}.jsonl").write_text("".join(lines))


if __name__ == "__main__":
    names = sys.argv[1:] or [name + end for name in _RUNS for end in ("", "-streamed")]
    if len(names) == 1:
        record(*names)
    else:
        for name in names:
            subprocess.run([sys.executable, __file__, name], check=True)
