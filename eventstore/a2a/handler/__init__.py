"""A request handler whose every stream is read from the log.

The SDK's handler serves a task's own replica from a queue in memory, which nothing written
elsewhere can reach. Here an executor writes through to the log, and clients on every replica read
from it, so they cannot disagree.

A chunk goes one way, and nothing on that way calls back:

    executor -> executor_queue -> recorder -> the log -> responses -> the client

    handler         the protocol's methods
    admission       the checks on a request, and what its executor is given
    active_task     a task that this replica has run: its turns, and stopping them when it is ended
    turn            one request, and the executor's run for it
    executor_queue  the queue that an executor writes to, which holds it to the protocol
    recorder        a task's appends, one at a time
    observers       webhooks and plugins, told of each append
    progress        what a response must know of its turn that is not in the log
    responses       what the caller is sent
"""
