import asyncio

from eventstore import Actor
from tests.support.frames import chunk, file_chunk, message, record, status, task


async def write_history(store):
    """More than a tile of events. Context c ends on a canceled branch; `last` ends the log."""
    await asyncio.gather(
        *(
            store.append({"message": message(str(n), contextId=f"noise{n % 60}")})
            for n in range(300)
        )
    )
    await record(store, task("a"), file_chunk(b"file" * 20_000, "a"), status("completed", "a"))
    await record(store, task("b", references=["a"]), chunk("damning", "b"))
    await store.cancel("b", reason="why", actor=Actor("client", "canceler"))
    await record(store, task("z", "last"), status("completed", "z"))
    assert (await store.verify()).ok
    return store
