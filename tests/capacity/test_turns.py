import asyncio
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from eventstore import errors
from eventstore.capacity import budget
from eventstore.capacity.budget import LARGE, OWNER_BYTES, SHARED_BYTES, Work
from eventstore.capacity.fair_semaphore import FairSemaphore


async def settle():
    for _ in range(5):
        await asyncio.sleep(0)


async def test_a_newcomer_goes_before_an_owner_with_a_long_queue():
    turns, order = FairSemaphore(1), []

    async def take(owner):
        await turns.acquire(owner)
        order.append(owner)
        await asyncio.sleep(0)
        turns.release(owner)

    await asyncio.gather(*map(take, "ggggggmn"))
    assert "".join(order) == "gmnggggg"


@given(st.lists(st.tuples(st.sampled_from(["ask", "leave"]), st.sampled_from("abc")), max_size=40))
def test_no_slot_is_lost_or_idle_and_no_owner_is_over_its_share(steps):
    async def play():
        turns, held, callers = FairSemaphore(3), Counter(), []

        async def hold(owner):
            await turns.acquire(owner)
            held[owner] += 1
            try:
                await asyncio.Event().wait()
            finally:
                held[owner] -= 1
                turns.release(owner)

        for number, (step, owner) in enumerate(steps):
            own = [caller for caller in callers if caller[0] == owner]
            if step == "ask":
                callers.append((owner, asyncio.create_task(hold(owner))))
            elif own:
                callers.remove(leaving := own[number % len(own)])
                leaving[1].cancel()
            # So that some leave just as their turn comes.
            await (settle() if number % 3 else asyncio.sleep(0))
            assert max(held.values(), default=0) <= 2
        await settle()
        wanted = Counter(owner for owner, _ in callers)
        assert held.total() == min(3, sum(min(count, 2) for count in wanted.values()))

    asyncio.run(play())


class Holder:
    """A request that reserves memory, and keeps it until it is told to end."""

    def __init__(self, owner, size):
        self.has_room, self.end = False, asyncio.Event()
        self.running = asyncio.create_task(self._hold(owner, size))

    async def _hold(self, owner, size):
        with Work(owner) as work:
            await work.reserve(size)
            self.has_room = True
            await self.end.wait()


async def test_large_content_waits_its_turn_and_leaves_room_for_other_owners():
    huge = [Holder(owner, 2 * SHARED_BYTES) for owner in ("greedy", "greedy", "greedy", "other")]
    rest = [Holder("greedy", OWNER_BYTES), Holder("other", LARGE), Holder("greedy", LARGE - 1)]
    await settle()
    assert [one.has_room for one in huge + rest] == [True, False, False, False, True, True, True]
    huge[0].end.set()
    await settle()
    assert [one.has_room for one in huge] == [True, False, False, True]
    for one in huge + rest:
        one.end.set()
    await asyncio.gather(*(one.running for one in huge + rest))


async def test_requests_that_each_need_more_and_more_all_finish():
    async def grow(owner):
        with Work(owner) as work:
            for _ in range(10):
                with Work(outer=work) as step:
                    await step.reserve(OWNER_BYTES)
                await work.reserve(OWNER_BYTES // 3)
                await asyncio.sleep(0)
        return owner

    assert await asyncio.gather(*map(grow, "aabbcc")) == list("aabbcc")


async def test_a_wait_for_memory_ends_as_overload(monkeypatch):
    monkeypatch.setattr(budget, "WAIT_SECONDS", 0.01)
    first, second = (Holder(owner, 2 * SHARED_BYTES) for owner in "ab")
    with pytest.raises(errors.OverloadedError, match="large content"):
        await second.running
    first.end.set()
    await first.running
