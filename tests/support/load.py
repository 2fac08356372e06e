"""Writers in processes of their own, subscribers, and the reckoning afterwards."""

import asyncio
import sys
from collections import defaultdict
from contextlib import aclosing, asynccontextmanager
from subprocess import PIPE, Popen

from eventstore import EventStore
from eventstore.log.subscribe import follow_changes
from eventstore.store import open_log
from tests.support.forks import Forked
from tests.support.frames import eventually
from tests.support.writer import main as write


class Load:
    def __init__(self, store, url, owners=""):
        self.store, self._url, self._owners = store, url, str(owners)
        self._whose = None if owners else ""
        self.acknowledged = defaultdict(list)
        self.count = 0
        self.writers, self._killed, self._listening = [], [], []
        self._fed, self._subscriptions = [], {}
        self._following = None

    def follow(self):
        self._following = asyncio.create_task(self._follow())

    async def add_writer(self, release=None):
        """With a release, it runs that release's code, and writes large files too."""
        name = f"w{len(self.writers)}"
        pipes = {"stdin": PIPE, "stdout": PIPE}
        if release:
            command = sys.executable, "-m", "tests.support.writer", self._url, name, "files"
            writer = await asyncio.to_thread(
                Popen, command, stderr=PIPE, **pipes, **release.process
            )
        else:
            writer = await asyncio.to_thread(
                Forked, write, self._url, name, "", self._owners, **pipes
            )
        self.writers.append(writer)
        self._listening.append(asyncio.create_task(self._listen(writer)))
        await eventually(lambda: f"{name}-0-0" in self.acknowledged)
        return writer

    async def kill(self, writer):
        self._killed.append(writer)
        writer.kill()
        await asyncio.to_thread(writer.wait)

    async def fails(self, writer):
        """Until a release's writer has ended by itself. Gives what it said."""
        self._killed.append(writer)
        writer.stdin.close()
        said = await asyncio.to_thread(writer.stderr.read)
        await asyncio.to_thread(writer.wait)
        return said

    async def goes_on(self, writes=100, poll=0.02):
        """Until so many more have been acknowledged."""
        enough = self.count + writes
        async with asyncio.timeout(90):
            while self.count < enough:
                assert all(w.poll() is None or w in self._killed for w in self.writers)
                await asyncio.sleep(poll)

    async def _listen(self, writer):
        lines = asyncio.StreamReader()
        await asyncio.get_running_loop().connect_read_pipe(
            lambda: asyncio.StreamReaderProtocol(lines), writer.stdout
        )
        async for line in lines:
            if line.endswith(b"\n"):
                task_id, version = line.decode().split()
                self.acknowledged[task_id].append(int(version))
                self.count += 1

    async def _follow(self):
        async with aclosing(self.store.feed(owner=self._whose)) as feed:
            async for item in feed:
                self._fed.append((item.event.task_id, item.event.version))
                if item.event.version == 1:
                    task_id = item.event.task_id
                    self._subscriptions[task_id] = asyncio.create_task(
                        self._subscribe(item.event.owner, task_id)
                    )

    async def _subscribe(self, owner, task_id):
        log = await open_log(self.store)
        return [change.version async for change in follow_changes(log, owner, task_id, 0, agent="")]

    async def reckon(self):
        for writer in self.writers:
            writer.stdin.close()
        await asyncio.gather(*self._listening)
        for writer in self.writers:
            has_failed = bool(await asyncio.to_thread(writer.wait))
            assert has_failed == (writer in self._killed)
        for header in (await self.store.activity(owner=self._whose)).tasks:
            assert self._killed
            await self.store.cancel(header.task_id, owner=header.owner)

        stored = defaultdict(list)
        async for item in self.store.feed(owner=self._whose, follow=False):
            stored[item.event.task_id].append(item.event)
        for task_id in stored.keys() | self.acknowledged.keys():
            events, acknowledged = stored[task_id], self.acknowledged[task_id]
            by_writer = [event for event in events if event.actor.kind == "agent"]
            assert acknowledged == list(range(1, len(acknowledged) + 1)), task_id
            # A writer that was killed may not have heard of its last write.
            assert 0 <= len(by_writer) - len(acknowledged) <= bool(self._killed), task_id
            assert [event.version for event in events] == list(range(1, len(events) + 1))
            updates = [e.payload["frame"].get("artifactUpdate") for e in events[1:-1]]
            texts = [update["artifact"]["parts"][0]["text"] for update in updates]
            assert texts == [str(n) for n in range(len(texts))], task_id

        total = sum(map(len, stored.values()))
        await eventually(lambda: self._following.done() or len(self._fed) >= total)
        assert len(self._fed) == len(set(self._fed)) == total
        for task_id, subscription in self._subscriptions.items():
            seen = await asyncio.wait_for(subscription, 30)
            assert seen == [event.version for event in stored[task_id]], task_id
        verification = await self.store.verify()
        assert verification.problem is None
        print(f"\n{self.count:,} acknowledged, {total:,} stored, {len(stored):,} subscriptions")

    async def stop(self):
        for writer in self.writers:
            writer.kill()
            writer.stdin.close()
            await asyncio.to_thread(writer.wait)
        waiting = [
            *filter(None, [self._following]),
            *self._listening,
            *self._subscriptions.values(),
        ]
        for task in waiting:
            task.cancel()
        await asyncio.wait(waiting)


@asynccontextmanager
async def under_load(url, *, writers_url=None, writers=2, owners="", **options):
    """On leaving, all that was acknowledged must be there once, and have been seen once."""
    async with EventStore(url, **options) as store:
        load = Load(store, writers_url or url, owners)
        load.follow()
        try:
            for _ in range(writers):
                await load.add_writer()
            await load.goes_on()
            yield load
            await load.goes_on()
            await load.reckon()
        finally:
            await load.stop()
