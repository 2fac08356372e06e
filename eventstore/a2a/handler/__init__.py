"""A request handler whose every stream is read from the log.

The SDK's handler serves a task's own replica from a queue in memory, which nothing written
elsewhere can reach. Here an executor writes through to the log, and clients on every replica read
from it, so they cannot disagree.

A chunk goes one way, and nothing on that way calls back:

    executor -> executor_queue -> recorder -> the log -> responses -> outlet -> the client

Other packages use only the names that are exported here.
"""

from eventstore.a2a.handler.config import RetryWindow
from eventstore.a2a.handler.executor_queue import ExecutorQueue
from eventstore.a2a.handler.frames import Frames
from eventstore.a2a.handler.handler import DRAIN_SECONDS, EventSourcedRequestHandler
from eventstore.a2a.handler.outages import through_outages
from eventstore.a2a.handler.outlet import FrameStream, Outlet
from eventstore.a2a.handler.own_loop import call_on, on_loop
from eventstore.a2a.handler.parent import Parent, executing
from eventstore.a2a.handler.readiness import not_ready
from eventstore.a2a.handler.relaying import UNKNOWN_OUTCOME, Relaying
from eventstore.a2a.handler.remote_children import Call
from eventstore.a2a.handler.steps import CurrentStep, StepCall, running_step
from eventstore.a2a.handler.turn import RequestRefusedError
from eventstore.a2a.handler.unattended import Seen, Unattended

__all__ = [
    "DRAIN_SECONDS",
    "UNKNOWN_OUTCOME",
    "Call",
    "CurrentStep",
    "EventSourcedRequestHandler",
    "ExecutorQueue",
    "FrameStream",
    "Frames",
    "Outlet",
    "Parent",
    "Relaying",
    "RequestRefusedError",
    "RetryWindow",
    "Seen",
    "StepCall",
    "Unattended",
    "call_on",
    "executing",
    "not_ready",
    "on_loop",
    "running_step",
    "through_outages",
]
