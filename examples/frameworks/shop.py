"""What the two agents share: a payment that must not be made twice, and a server."""

import sys

import uvicorn
from a2a.server.agent_execution import AgentExecutor
from a2a.types import AgentCapabilities, AgentCard, AgentInterface, AgentSkill

from eventstore.a2a import create_app, current_step


def charge(order: int) -> dict:
    """It stands for a payment provider, which would take the key as its idempotency key."""
    print(f"Charged order {order}", flush=True)
    return {"receipt": current_step().key}


def serve(agent: AgentExecutor) -> None:
    """On loopback, at the port that is given on the command line."""
    port = int(sys.argv[1]) if len(sys.argv) > 1 else 9000
    about, url = "Takes payments.", f"http://127.0.0.1:{port}"
    card = AgentCard(
        name="shop",
        description=about,
        version="1",
        supported_interfaces=[
            AgentInterface(url=url, protocol_binding="JSONRPC", protocol_version="1.0")
        ],
        capabilities=AgentCapabilities(streaming=True),
        default_input_modes=["text/plain"],
        default_output_modes=["text/plain"],
        skills=[AgentSkill(id="pay", name="Pay", description=about, tags=["example"])],
    )
    # With so short a lease, a crash is noticed in seconds.
    app = create_app(agent, card, orphans="resume", lease=3)
    uvicorn.run(app, port=port, log_level="warning")
