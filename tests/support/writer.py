"""A process that writes tasks, and keeps its own list of what was acknowledged.

It stops when its standard input closes, so it cannot outlive whoever started it.
"""

import asyncio
import base64
import itertools
import os
import sys

from eventstore import EventStore
from eventstore.errors import DatabaseError
from tests.support.frames import chunk, status, task

STREAMS = 4


async def write(url, name, files=None, owners=None):
    """With a number of `owners`, they take turns from one context to the next."""
    stopping = asyncio.create_task(asyncio.to_thread(sys.stdin.read))

    async def stream(store, lane):
        for number in itertools.count():
            task_id = f"{name}-{lane}-{number}"
            # Writers share contexts, and so wait for each other's locks.
            frames = [task(task_id, f"context-{lane}-{number // 3}", "working")]
            frames += [chunk(str(n), task_id, append=n > 0) for n in range(6)]
            if files:
                part = {"raw": base64.b64encode(os.urandom(66_000)).decode()}
                frames[1]["artifactUpdate"]["artifact"]["parts"].append(part)
            frames += [status("canceled" if number % 2 else "completed", task_id)]
            owner = f"owner-{(lane + number // 3 * STREAMS) % int(owners)}" if owners else ""
            for frame in frames:
                print(task_id, (await store.append(frame, owner=owner)).version, flush=True)
                await asyncio.sleep(0.01)
            if stopping.done():
                return

    async with EventStore(url) as store:
        try:
            await asyncio.gather(*(stream(store, lane) for lane in range(STREAMS)))
        except DatabaseError:
            # A write that an upgrade overtook may fail in any way. The next must say why.
            if files:
                await store.append(task(f"{name}-late"))
            raise


def main():
    asyncio.run(write(*sys.argv[1:]))


if __name__ == "__main__":
    main()
