"""A request handler whose every stream is read from the log.

The SDK's handler serves a task's own replica from a queue in memory, which nothing written
elsewhere can reach. Here an executor writes through to the log, and clients on every replica read
from it, so they cannot disagree.

A chunk goes one way, and nothing on that way calls back:

    executor -> executor_queue -> recorder -> the log -> responses -> the client

    handler         the protocol's methods
    replica         the parts below, put together, and a request's way into them
    admission       the checks on a request, and what its executor is given
    retries         what makes a request a retry of an earlier one
    active_tasks    the tasks that this replica has in memory, within a bound
    active_task     one of those: its turns, and stopping them when it is ended
    turn            one request: the steps of the state machine in `model.turns`
    progress        that machine's state, and the outcome that a response waits for
    turn_lease      the terms of a turn's writes
    executor_queue  the queue that an executor writes to, which holds it to the protocol
    recorder        a task's appends, one at a time
    observers       the SDK's push sender and plugins, told of each append
    parent          the running task, for whatever delegates from it
    joining         the outcome of a request that runs elsewhere: a retry, or one that was resumed
    responses       what the caller is sent
    subscription    what a subscriber is sent
    cancel          CancelTask

These see to it that every task reaches an ending:

    supervisor      the heartbeat, and what is looked at after each beat
    orphans         failing or resuming the tasks whose execution was lost
    audience        who follows a task, and canceling it when they have left
    shutdown        the drain
    lifespan        starting the drain when uvicorn is told to stop
    outages         waiting for the database with a write or an answer that is owed

Other packages use only the names that are exported here.
"""

from eventstore.a2a.handler.config import RetryWindow
from eventstore.a2a.handler.handler import DRAIN_SECONDS, MAX_STREAMS, EventSourcedRequestHandler
from eventstore.a2a.handler.outages import through_outages
from eventstore.a2a.handler.parent import Parent, executing
from eventstore.a2a.handler.remote_children import Call, Reconnecting
from eventstore.a2a.handler.turn import RequestRefusedError

__all__ = [
    "DRAIN_SECONDS",
    "MAX_STREAMS",
    "Call",
    "EventSourcedRequestHandler",
    "Parent",
    "Reconnecting",
    "RequestRefusedError",
    "RetryWindow",
    "executing",
    "through_outages",
]
