"""Who a caller is, and what they may do."""

import asyncio
import uuid
from types import SimpleNamespace

import pytest
from a2a.server.agent_execution import SimpleRequestContextBuilder
from a2a.server.context import ServerCallContext
from a2a.server.routes.common import StarletteUser
from a2a.types import a2a_pb2 as pb
from a2a.utils.errors import InvalidParamsError, TaskNotFoundError, UnsupportedOperationError
from starlette.authentication import BaseUser, UnauthenticatedUser

from eventstore import Actor
from eventstore.a2a import EventSourcedTaskStore, SnapshotTaskStore, user_id, user_of
from eventstore.projections import server_lists
from tests.support.apps import SIGN_IN, Person, finds_nothing, runs, visitor
from tests.support.calls import leave, on_record, recorded, start
from tests.support.frames import events_of, eventually, task, texts_of
from tests.support.scripted import request
from tests.support.sdk import caller, play


def signed_in(user):
    return ServerCallContext(user=StarletteUser(user))


@pytest.mark.parametrize("binding", ["JSONRPC", "HTTP+JSON"])
async def test_two_users_with_one_display_name_are_two_owners(serve, store, binding):
    url = (await serve(middleware=SIGN_IN)).url
    ours, theirs = (visitor(url, user, binding) for user in ("alex@acme", "alex@globex"))
    charge = await ours.begin()
    await finds_nothing(theirs, charge)
    assert await ours.listed() == {charge}
    assert await ours.answer(charge, "completed") == ["completed"]
    events = await events_of(store, charge, owner="alex@acme")
    assert {event.subject for event in events} == {"alex@acme"}
    assert {event.actor.id for event in events} == {"alex@acme", "scripted"}


async def test_the_handler_and_the_task_stores_alone_go_by_identity_too(make, store):
    ours, theirs = signed_in(Person("alex@acme")), signed_in(Person("alex@globex"))
    await start(make(), "task", "completed", context=ours).closed()
    await play(EventSourcedTaskStore(store), task("u"), task_id="u", context=ours)
    assert [await store.owners_of(task_id=name) for name in "tu"] == [["alex@acme"]] * 2
    assert await SnapshotTaskStore(store).get("u", ours)
    assert not await SnapshotTaskStore(store).get("u", theirs)


class WithoutIdentity(BaseUser):
    display_name = "Alex"


class WithTenant(StarletteUser):
    user_name = "acme/7"


@pytest.mark.parametrize(
    ("context", "expected"),
    [
        (signed_in(SimpleNamespace(identity=0, display_name="Alex")), "0"),
        (signed_in(SimpleNamespace(identity=uuid.UUID(int=1))), str(uuid.UUID(int=1))),
        (signed_in(SimpleNamespace(identity=None, display_name="Alex")), "Alex"),
        (signed_in(WithoutIdentity()), "Alex"),
        (signed_in(UnauthenticatedUser()), ""),
        (ServerCallContext(user=WithTenant(SimpleNamespace(identity=7))), "acme/7"),
        (caller("from-grpc"), "from-grpc"),
        (ServerCallContext(), ""),
    ],
)
def test_a_name_is_taken_only_where_there_is_no_identity(context, expected):
    assert user_id(context) == expected


async def authorize(who, action, its_task):
    is_manager = who.user.identity.startswith("manager@")
    return who.subject == its_task.subject or (is_manager and action in ("read", "send"))


COMPANY = {
    "middleware": SIGN_IN,
    "owner_resolver": lambda context: user_of(context).company,
    "subject_resolver": lambda context: user_id(context).partition("@")[0],
    "authorize": authorize,
}


@pytest.fixture
async def office(serve):
    served = await serve(**COMPANY)
    people = {name: visitor(served.url, f"{name}@acme") for name in ("ann", "bob", "manager")}
    return SimpleNamespace(**people, **vars(served))


async def test_colleagues_are_kept_apart_and_a_manager_approves(office, store):
    charge = await office.ann.begin()
    await finds_nothing(office.bob, charge)
    await finds_nothing(visitor(office.url, "manager@globex"), charge)
    assert runs(office.agent) == 1
    assert await office.manager.listed() == {charge}
    with pytest.raises(UnsupportedOperationError, match="may not cancel"):
        await office.manager.cancel(charge)
    assert await office.manager.answer(charge, "completed") == ["completed"]

    events = await events_of(store, charge, owner="acme")
    assert {event.subject for event in events} == {"ann"}
    assert [(e.type, e.actor.id) for e in events if e.actor.kind == "client"] == [
        ("request.received", "ann"),
        ("request.received", "manager"),
        ("task.message", "manager"),
    ]
    # That it has ended is no more of Bob's business.
    await finds_nothing(office.bob, charge)


async def test_a_colleague_gets_nothing_by_a_reference_or_a_context(office, store):
    secret = await office.ann.begin(context_id="hers")
    for name, related in (("bob", ""), ("manager", secret)):
        person = getattr(office, name)
        made = await person.begin("related", "completed", until="completed", references=[secret])
        assert await texts_of(store, made, owner="acme") == [related]
    with pytest.raises(InvalidParamsError, match="may not use context"):
        await office.bob.send(request("task", context_id="hers")).closed()
    await office.ann.begin(context_id="hers")


async def test_of_two_who_begin_one_context_at_once_only_the_first_has_it(serve):
    async def slow_builder(**arguments):
        await both.wait()
        return await SimpleRequestContextBuilder().build(**arguments)

    both = asyncio.Barrier(2)
    served = await serve(**COMPANY, request_context_builder=SimpleNamespace(build=slow_builder))
    streams = (
        visitor(served.url, user).send(request("task", "completed", context_id="c")).closed()
        for user in ("ann@acme", "bob@acme")
    )
    outcomes = await asyncio.gather(*streams, return_exceptions=True)
    assert {type(outcome) for outcome in outcomes} == {list, InvalidParamsError}
    assert runs(served.agent) == 1


async def test_the_second_to_begin_a_context_does_not_get_it_by_a_resume(serve, store):
    found_empty, taken, is_asked = (asyncio.Event() for _ in range(3))

    async def builder(**arguments):
        if not found_empty.is_set():
            found_empty.set()
            await taken.wait()
        return await SimpleRequestContextBuilder().build(**arguments)

    async def never_answers(*asked):
        is_asked.set()
        await asyncio.Future()

    options = {"orphans": "resume", "request_context_builder": SimpleNamespace(build=builder)}
    first = await serve(**COMPANY | {"authorize": never_answers}, **options)
    bob = visitor(first.url, "bob@acme").send(request("task", "completed", context_id="c"))
    await found_empty.wait()
    await visitor(first.url, "ann@acme").begin(context_id="c")
    taken.set()
    await is_asked.wait()
    await first.app.state.handler.aclose()
    await leave(bob)

    second = await serve(**COMPANY, orphans="resume")
    await eventually(lambda: store.count_tasks(owner="acme", subject="bob", state="failed"))
    assert runs(second.agent) == 0


async def test_requests_with_which_one_person_began_a_context_are_all_resumed(serve, store):
    async def builder(**arguments):
        await both.wait()
        return await SimpleRequestContextBuilder().build(**arguments)

    both, options = asyncio.Barrier(2), COMPANY | {"orphans": "resume"}
    first = await serve(**options, request_context_builder=SimpleNamespace(build=builder))
    ann, steps = visitor(first.url, "ann@acme"), ("hang-once", "task", "completed")
    streams = [ann.send(request(*steps, context_id="c")) for _ in range(2)]
    await eventually(lambda: runs(first.agent) == 2)
    await first.app.state.handler.aclose()
    for stream in streams:
        await leave(stream)

    async def both_completed():
        return await store.count_tasks(owner="acme", state="completed") == 2

    second = await serve(**options)
    await eventually(both_completed)
    assert runs(second.agent) == 2


def child_of(task_id):
    return {"metadata": {"delegatedFrom": {"taskId": task_id, "cascade": True}}}


async def test_a_link_to_a_parent_is_no_way_to_watch_or_to_cancel_a_task(office):
    hers, own = await office.ann.begin(), await office.manager.begin()
    with pytest.raises(InvalidParamsError, match="may not name task"):
        await office.bob.send(request("task", **child_of(hers))).closed()
    await office.manager.cancel(own)
    with pytest.raises(UnsupportedOperationError, match="may not cancel"):
        await office.manager.answer(hers, "working", **child_of(own))
    assert (await office.ann.get(hers)).status.state == pb.TASK_STATE_INPUT_REQUIRED
    assert await office.bob.begin(**child_of("on another store"))


async def test_a_managers_approval_can_be_passed_on_to_a_child(office, serve):
    parent, worker = await office.ann.begin(), await serve("worker", **COMPANY)
    child = await visitor(worker.url, "ann@acme").begin(**child_of(parent))
    manager = visitor(worker.url, "manager@acme")
    assert await manager.answer(child, "completed", **child_of(parent)) == ["completed"]


async def test_a_retry_is_joined_though_its_first_run_has_changed_what_is_allowed(serve):
    def only_when_asked(who, action, its_task):
        return action == "read" or its_task.state == "TASK_STATE_INPUT_REQUIRED"

    served = await serve(**COMPANY | {"authorize": only_when_asked})
    ann = visitor(served.url, "ann@acme")
    approval = request("completed", task_id=await ann.begin())
    for _ in range(2):
        assert (await ann.send(approval).closed())[-1].endswith("completed")
    assert runs(served.agent) == 2


async def test_to_read_a_task_is_not_to_read_or_set_its_webhooks(office):
    charge = await office.ann.begin()
    asked = pb.ListTaskPushNotificationConfigsRequest(task_id=charge)
    assert not (await office.ann.client.list_task_push_notification_configs(asked)).configs
    with pytest.raises(UnsupportedOperationError, match="webhooks"):
        await office.manager.client.list_task_push_notification_configs(asked)
    with pytest.raises(UnsupportedOperationError, match="webhooks"):
        await office.manager.answer(
            charge, "completed", task_push_notification_config={"url": "http://127.0.0.1"}
        )


async def test_pages_and_totals_have_only_what_may_be_read(office, store, monkeypatch):
    monkeypatch.setattr(server_lists, "_SCANNED_AT_ONCE", 4)
    for number in range(21):
        frame = task(f"t{number:02}", "c")
        if number % 2:
            frame["task"]["status"]["timestamp"] = f"2030-01-01T00:00:{number // 4:02}Z"
        await store.append(frame, owner="acme", subject="bob" if number % 3 else "ann")

    async def pages(person):
        found, asked = [], pb.ListTasksRequest(page_size=3)
        while True:
            page = await person.client.list_tasks(asked)
            found += [(listed.id, page.total_size) for listed in page.tasks]
            if not page.next_page_token:
                return found
            asked.page_token = page.next_page_token

    everyones = await pages(office.manager)
    assert sorted(everyones) == [(f"t{number:02}", 21) for number in range(21)]
    assert await pages(office.ann) == [(t, 7) for t, _ in everyones if int(t[1:]) % 3 == 0]


async def test_a_request_that_has_no_task_yet_is_guarded_too(office, store):
    stream = office.ann.send(request("hang"))
    [header] = await eventually(lambda: headers(store))
    with pytest.raises(TaskNotFoundError):
        await office.bob.cancel(header.task_id)
    await office.ann.cancel(header.task_id)
    assert await stream.closed() == ["task canceled"]


async def headers(store):
    return (await store.tasks(owner="acme")).items


async def test_one_message_from_two_people_is_no_retry(serve):
    served = await serve(middleware=SIGN_IN, owner_resolver=COMPANY["owner_resolver"])
    params = request("task", "completed")
    for user in ("ann@acme", "bob@acme", "ann@acme"):
        await visitor(served.url, user).send(params).closed()
    assert runs(served.agent) == 2


async def test_a_resume_keeps_the_subject_the_sender_and_what_they_could_read(serve, store):
    first = await serve(**COMPANY, orphans="resume")
    ann, bob = (visitor(first.url, f"{name}@acme") for name in ("ann", "bob"))
    hers, his = await ann.begin(), await bob.begin()
    steps = "hang-once", "related", "completed"
    visitor(first.url, "manager@acme").send(request(*steps, task_id=hers, references=[his]))
    bob.send(request(*steps, task_id=his, references=[hers]))
    await eventually(lambda: runs(first.agent) == 4)
    await first.app.state.handler.aclose()

    await serve(**COMPANY, orphans="resume")
    for task_id, related, subject, sender in (
        (hers, his, "ann", "manager"),
        (his, "", "bob", "bob"),
    ):
        ending = await on_record(store, "completed", task_id, owner="acme")
        assert await texts_of(store, task_id, owner="acme") == [related]
        [message] = await recorded(store, "task.message", task_id, owner="acme")
        assert (ending.subject, message.actor) == (subject, Actor("client", sender))
