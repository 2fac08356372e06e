"""Asks one of the agents here to pay, kills it just after it has, and starts it again.

    python examples/frameworks/crash.py adk_agent.py

It uses the database in EVENTSTORE_DATABASE_URL, or else the private one.
"""

import socket
import subprocess
import sys
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx

with socket.create_server(("127.0.0.1", 0)) as probe:
    PORT = probe.getsockname()[1]


@contextmanager
def server() -> Iterator[subprocess.Popen]:
    command = [sys.executable, Path(__file__).parent / sys.argv[1], str(PORT)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process
        finally:
            process.kill()


def call(method: str, **params: object) -> dict:
    """It waits for the server to start."""
    body = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
    options = {"headers": {"A2A-Version": "1.0"}, "timeout": 60, "trust_env": False}
    for _ in range(120):
        with suppress(httpx.ConnectError):
            return httpx.post(f"http://127.0.0.1:{PORT}", json=body, **options).json()["result"]
        time.sleep(0.5)
    sys.exit("The agent did not start.")


with server() as first:
    message = {"messageId": str(uuid.uuid4()), "role": "ROLE_USER", "parts": [{"text": "Pay 7"}]}
    task = call("SendMessage", message=message, configuration={"returnImmediately": True})["task"]
    print("First server:", first.stdout.readline().strip())
    time.sleep(1)
print("Killed it.")

with server() as second:
    while task["status"]["state"] in ("TASK_STATE_SUBMITTED", "TASK_STATE_WORKING"):
        time.sleep(0.5)
        task = call("GetTask", id=task["id"])
    second.terminate()
    print("Second server:", second.stdout.read().strip() or "charged nothing")

print(task["status"]["state"], task["artifacts"][-1]["parts"][0]["text"])
print(f"See it with: eventstore log {task['contextId']}")
