"""A LangGraph agent whose tool charges once. Its model is a script, so it needs no key.

pip install langchain opentelemetry-sdk opentelemetry-instrumentation-genai-langchain
python examples/frameworks/crash.py langgraph_agent.py
"""

import time

from a2a.server.agent_execution import AgentExecutor
from a2a.server.tasks import TaskUpdater
from a2a.types import Part, Task, TaskState, TaskStatus
from langchain.agents import create_agent
from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, ToolMessage
from langchain_core.outputs import ChatGeneration, ChatResult
from opentelemetry.instrumentation.genai.langchain import LangChainInstrumentor
from shop import charge, serve

from eventstore.a2a import step


class ScriptedModel(BaseChatModel):
    """Calls the tool, and then takes its time to answer."""

    model_name: str

    @property
    def _llm_type(self):
        return "scripted"

    def _get_ls_params(self, stop=None, **kwargs):
        return {"ls_provider": "openai", "ls_model_name": self.model_name, "ls_model_type": "chat"}

    def bind_tools(self, tools, **kwargs):
        return self

    def _generate(self, messages, stop=None, run_manager=None, **kwargs):
        if isinstance(paid := messages[-1], ToolMessage):
            time.sleep(3)
            answer, read = AIMessage(f"Paid: {paid.content}"), 1300
        else:
            call = {"id": "1", "name": "pay", "args": {"order": 7}}
            answer, read = AIMessage("", tool_calls=[call]), 1200
        answer.usage_metadata = {"input_tokens": read, "output_tokens": 20}
        answer.usage_metadata["total_tokens"] = read + 20
        return ChatResult(generations=[ChatGeneration(message=answer)])


model = ScriptedModel(model_name="gpt-4o")


async def pay(order: int) -> dict:
    """Charges the customer for an order."""
    return await step("charge", charge, order)


LangChainInstrumentor().instrument()
graph = create_agent(model, [pay])


class GraphExecutor(AgentExecutor):
    async def execute(self, context, event_queue):
        ids = {"id": context.task_id, "context_id": context.context_id}
        working = TaskStatus(state=TaskState.TASK_STATE_WORKING)
        await event_queue.enqueue_event(Task(**ids, status=working, history=[context.message]))
        state = await graph.ainvoke({"messages": [context.get_user_input()]})
        updater = TaskUpdater(event_queue, context.task_id, context.context_id)
        await updater.add_artifact([Part(text=state["messages"][-1].text)], "answer")
        await updater.complete()

    async def cancel(self, context, event_queue):
        """The task is canceled already, and `execute` will be stopped."""


if __name__ == "__main__":
    serve(GraphExecutor())
