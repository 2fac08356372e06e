"""An ADK agent whose tool charges once. Its model is a script, so it needs no key.

pip install google-adk
python examples/frameworks/crash.py adk_agent.py
"""

import asyncio

from google.adk.a2a.executor.a2a_agent_executor import A2aAgentExecutor
from google.adk.agents import LlmAgent
from google.adk.models import BaseLlm, LlmResponse
from google.adk.runners import InMemoryRunner
from google.genai import types
from shop import charge, serve

from eventstore.a2a import step


class ScriptedModel(BaseLlm):
    """Calls the tool, and then takes its time to answer."""

    async def generate_content_async(self, llm_request, stream=False):
        if paid := llm_request.contents[-1].parts[0].function_response:
            await asyncio.sleep(3)
            part, read = types.Part(text=f"Paid: {paid.response}"), 1300
        else:
            part, read = types.Part.from_function_call(name="pay", args={"order": 7}), 1200
        yield LlmResponse(
            content=types.Content(role="model", parts=[part]),
            usage_metadata={"prompt_token_count": read, "candidates_token_count": 20},
        )


model = ScriptedModel(model="gemini-2.5-flash")


async def pay(order: int) -> dict:
    """Charges the customer for an order."""
    return await step("charge", charge, order)


agent = LlmAgent(name="shop", model=model, tools=[pay])
executor = A2aAgentExecutor(runner=InMemoryRunner(agent))

if __name__ == "__main__":
    serve(executor)
