"""A request handler whose every stream is read from the log.

The SDK's handler serves a task's own replica from a queue in memory, which nothing written
elsewhere can reach. Here an executor writes through to the log, and clients on every replica read
from it, so they cannot disagree.

    handler     the protocol's methods
    admission   the checks on a request, and what its executor is given
    held_task   a task that this replica has run: its turns, and what happens when it is ended
    turn        one request, and the executor's run for it
    output      the queue that an executor writes to
    answers     what the caller is sent
"""
