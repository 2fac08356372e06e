"""Random histories, with all that a store can be told, and all that it can be asked of them."""

from collections import defaultdict
from contextlib import suppress
from datetime import UTC, datetime, timedelta

from eventstore import Actor
from eventstore.errors import ConflictError, EventStoreError, NotFoundError
from eventstore.executions.requests import recorded_request, request_outcome
from eventstore.log.read_tasks import read_changes
from eventstore.model.append_request import AppendRequest
from eventstore.model.events import Draft, Origin, Record
from eventstore.store import open_log
from tests.support.frames import chunk, file_chunk, message, status, task
from tests.support.spending import call

OWNERS = "", "acme"
SUBJECTS = None, "ann", "bob"
WORDS = "walnut", "desk", "invoice", "naïve", "\0nul", "🙂", "harbor"
_WEBHOOK = {"taskPushNotificationConfig": {"url": "https://hooks.example/secret"}}
_LONG_AGO = datetime(2020, 1, 1, tzinfo=UTC)


class Writer:
    """Several tasks at a time, in a few contexts, with their events interleaved."""

    def __init__(self, store, random):
        self.store, self.random = store, random
        self.tasks = []
        self._running = []

    async def write(self, steps):
        """Some tasks are left open, and go on at the next call."""
        for _ in range(steps):
            if len(self._running) < 4:
                self._running.append(self._life())
            life = self.random.choice(self._running)
            with suppress(ConflictError, NotFoundError):
                if self.random.random() < 0.08:
                    await self._aside()
                elif await anext(life, "over") == "over":
                    self._running.remove(life)

    async def _aside(self):
        store, pick = self.store, self.random.choice
        if not self.tasks:
            return
        one = pick(self.tasks)
        about = {"task_id": one.id, "owner": one.owner}
        match pick(["note", "late", "late", "said", "said", "spent", "hide", "redact", "old"]):
            case "note":
                await store.note(pick(WORDS[:3]), **about)
            case "late":
                await store.append(chunk("late", one.id, artifact="z"), owner=one.owner, agent="a")
            case "said":
                said = message(pick(WORDS), pick(["user", "agent"]), contextId=one.context_id)
                await store.append({"message": said}, owner=one.owner, subject=pick(SUBJECTS))
            case "spent":
                await one.note("usage.recorded", usage=call(read=pick([5, 7])))
            case "hide":
                await store.hide(one.id, owner=one.owner)
            case "redact":
                await store.redact(reason="Asked", **about)
            case "old" if self.random.random() < 0.3:
                await store.redact(reason="Old", older_than=pick(self.tasks[:3]).began, owner=None)

    async def _life(self):
        random, pick = self.random, self.random.choice
        one = _Task(self.store, f"t{len(self.tasks)}", f"c{random.randrange(6)}", pick(OWNERS))
        one.subject, one.is_imported = pick(SUBJECTS), random.random() < 0.2
        earlier = [other for other in self.tasks if other.owner == one.owner]
        self.tasks.append(one)
        opening = task(
            one.id,
            one.context_id,
            references=[pick(earlier).id] if earlier and pick([0, 1]) else (),
        )
        if earlier and random.random() < 0.25:
            parent = pick(earlier)
            link = {"taskId": parent.id, "contextId": parent.context_id}
            opening["task"]["history"][0]["metadata"] = {"delegatedFrom": link}
            await parent.note("delegation.started", links={"delegatedTo": {"taskId": one.id}})
        if not one.is_imported:
            await one.ask(pick([{}, _WEBHOOK]))
            yield
            if random.random() < 0.15:
                await one.note("request.answered", {"frame": {"message": message("no", "agent")}})
                return
        await one.send(opening, random)
        for number in range(random.randrange(3, 25)):
            yield
            await self._work(one, number)
        match pick(["completed"] * 3 + ["canceled"] * 3 + ["failed", "inherits", "open"]):
            case "canceled":
                await self.store.cancel(one.id, owner=one.owner, reason=pick([None, "wrong desk"]))
                yield
                await one.note("execution.stopped")
            case "inherits":
                await one.send(status("working", one.id, says="thinking"), random)
                await one.send(chunk("more", one.id, artifact="b"), random)
                await one.send(status("canceled", one.id, says=pick(["thinking", "stop"])), random)
            case "open":
                pass
            case ending:
                await one.send(status(ending, one.id), random)

    async def _work(self, one, number):
        random, pick = self.random, self.random.choice
        match "chunk" if number == 0 else pick(["chunk"] * 6 + ["status", "step", "turn", "file"]):
            case "chunk":
                reports = {"usageReports": [call(read=pick([5, 9]))]} if number % 5 == 4 else {}
                await one.send(
                    chunk(f"{pick(WORDS)} ", one.id, append=number > 0), random, **reports
                )
            case "status":
                await one.send(status("working", one.id, says=pick([None, *WORDS])), random)
            case "step":
                known = {"step": "charge", "key": f"k{number}"}
                await one.note(
                    "step.started", {"step": "charge", "arguments": {"args": ["harbor"]}}, **known
                )
                await one.note(
                    "step.ended", {"step": "charge", "result": 1}, outcome="finished", **known
                )
                await one.note("usage.recorded", usage=call(read=pick([5, 7]), cost=0.25))
            case "turn":
                await one.send(status("input-required", one.id), random)
                one.subject = pick(SUBJECTS)
                await one.ask({})
                await one.send(status("working", one.id), random)
            case "file" if random.random() < 0.3:
                content = pick([b"a", b"b", one.id.encode()]) * 70_000
                await one.send(file_chunk(content, one.id, artifact="f"), random)


class _Task:
    def __init__(self, store, task_id, context_id, owner):
        self.store, self.id, self.context_id, self.owner = store, task_id, context_id, owner
        self.subject, self.is_imported, self.requests = None, False, []
        self.began = datetime.now(UTC)

    def _origin(self, actor, more, **fields):
        request = {"request": self.requests[-1], "attempt": 1} if self.requests else {}
        return Origin(self.owner, "a", actor, self.subject, more=request | more, **fields)

    async def ask(self, configuration):
        self.requests.append(f"{self.id}-{len(self.requests)}")
        asked = {"request": {"message": message("please"), "configuration": configuration}}
        card = {"name": "a", "version": str(len(self.requests))}
        await self.note(
            "request.received", asked, actor=Actor("client", self.subject or ""), agentCard=card
        )

    async def note(self, kind, payload=None, *, actor=None, links=None, **more):
        origin = self._origin(actor or Actor("agent", "a"), more)
        draft = Draft(origin, kind, self.context_id, self.id, payload or {}, links=links or {})
        await (await open_log(self.store)).commit(draft)

    async def send(self, frame, random, **more):
        origin = self._origin(Actor("agent", "a"), more)
        if self.is_imported:
            at = random.choice([None, _LONG_AGO + timedelta(days=random.randrange(9))])
            origin = self._origin(Actor("import"), more, source_at=at)
        await (await open_log(self.store)).appender.append(AppendRequest(origin, frame))


class Questions:
    """They are chosen once, and can be asked before and after."""

    def __init__(self, writer, feed):
        random, self._asked = writer.random, {}
        events = defaultdict(list)
        for item in feed:
            events[item.event.owner, item.event.task_id].append(item.event)
            events[item.event.owner, item.event.context_id].append(item.event)
        moment = random.choice(feed).event.recorded_at
        self._of_all(moment, random.choice(feed[:-102]).cursor)
        known = [one for one in writer.tasks if events[one.owner, one.id]]
        for one in random.sample(known, min(len(known), 14)):
            self._of_task(one, random.choice(events[one.owner, one.id]), random.choice(known))
        for owner, context_id in random.sample(sorted({(t.owner, t.context_id) for t in known}), 4):
            self._of_context(owner, context_id, random.choice(events[owner, context_id]))

    def _ask(self, method, *arguments, **options):
        self._asked[f"{getattr(method, '__name__', method)} {arguments} {options}"] = (
            method, arguments, options,
        )  # fmt: skip

    def _of_all(self, moment, cursor):
        ask, everyone = self._ask, {"owner": None}
        for dates in ("recorded", "source"):
            ask("contexts", **everyone, dates=dates)
            ask("cancellations", **everyone, dates=dates)
            ask("redact", reason="Old", older_than=moment, dry_run=True, dates=dates, **everyone)
            for order in ("newest", "longest-idle"):
                ask("tasks", **everyone, dates=dates, order=order, limit=200)
        ask("tasks", **everyone, reason="desk")
        ask("stats", **everyone, by="version,state,owner,model")
        for word in ("walnut", "harbor invoice", "please"):
            ask("search", word, **everyone)
        ask("feed_page", cursor, **everyone, limit=100)
        ask("feed_page", owner="acme", types=["task.status", "note"], limit=60)
        ask("redact", reason="Gone", owner="acme", whole_owner=True, dry_run=True)
        ask("redact", reason="Gone", owner="acme", subject="ann", dry_run=True)

    def _of_task(self, one, event, other):
        ask, whose = self._ask, {"owner": one.owner}
        ask("task", one.id, **whose)
        ask("task", one.id, **whose, version=event.version or 2)
        ask("task", one.id, **whose, at=event.recorded_at)
        ask("event_page", task_id=one.id, **whose, cursor=str(event.sequence - 1), limit=5)
        ask("time_travel", task_id=one.id, **whose, sequence=event.sequence)
        ask("delegation_tree", task_id=one.id, **whose, at=event.recorded_at)
        ask("redact", reason="Asked", task_id=one.id, **whose, dry_run=True)
        ask(_changes, one.owner, one.id, event.version or 0)
        for request in one.requests[:2]:
            ask(_request, one.owner, one.id, request)
        if other.owner == one.owner:
            ask("compare", one.id, other.id, **whose)

    def _of_context(self, owner, context_id, event):
        ask, whose = self._ask, {"owner": owner}
        ask("branches", context_id, **whose)
        ask("branches", context_id, **whose, at=event.recorded_at)
        ask("files", context_id, **whose)
        ask("verify_context", context_id, **whose)
        ask("redact", reason="Asked", context_id=context_id, **whose, dry_run=True)

    async def answers(self, store):
        found = {}
        for name, (method, arguments, options) in self._asked.items():
            ask = getattr(type(store), method) if isinstance(method, str) else method
            try:
                answer = await ask(store, *arguments, **options)
            except (ConflictError, NotFoundError) as error:
                answer = repr(error)
            except EventStoreError as error:
                raise AssertionError(name) from error
            found[name] = answer.to_json() if isinstance(answer, Record) else answer
        return found


async def _changes(store, owner, task_id, after):
    return await read_changes((await open_log(store)).reader, owner, task_id, after, agent=None)


async def _request(store, *which):
    log = await open_log(store)
    return await recorded_request(log, *which), await request_outcome(log, *which)
