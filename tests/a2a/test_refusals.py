"""A write that Postgres will never take is no outage."""

import pytest

from tests.support.calls import NEW, kinds_of, on_record, seen_by_client
from tests.support.frames import eventually, texts_of
from tests.support.scripted import ScriptedAgent, request


def refuse(sql, *states):
    names = ", ".join(f"'TASK_STATE_{state.upper()}'" for state in states)
    sql.execute(f"ALTER TABLE eventstore.events ADD CONSTRAINT no CHECK (state NOT IN ({names}))")


class Swallowing(ScriptedAgent):
    async def execute(self, context, event_queue):
        try:
            await super().execute(context, event_queue)
        except Exception as error:
            self.happened["swallowed"].append(error)


@pytest.mark.parametrize("mode", ["stream", "blocking"])
@pytest.mark.parametrize("agent", [ScriptedAgent, Swallowing])
@pytest.mark.parametrize("options", [{}, {"flush_interval": 60}])
async def test_a_refused_ending_fails_the_task_and_its_caller_gets_an_error(
    make, store, sql, mode, agent, options
):
    refuse(sql, "completed")
    params = request("task", "chunk 1", "chunk 2", "chunk 3", "completed", **NEW)
    seen = await seen_by_client(make(agent=agent(), **options), mode, params)
    assert seen[-1] == "InternalError"
    assert (await kinds_of(store))[-2:] == ["failed", "execution.failed"]
    assert await texts_of(store) == ["1", "2", "3"]


async def test_an_executor_that_gives_up_after_a_refusal_leaves_no_task_working(make, store, sql):
    refuse(sql, "working")
    params = request("task", "working", "completed", **NEW)
    assert (await seen_by_client(make(agent=Swallowing()), "stream", params))[-1] == "InternalError"
    assert (await kinds_of(store))[-2:] == ["failed", "execution.failed"]


async def test_a_task_that_can_have_no_ending_gets_one_as_soon_as_it_can(make, store, sql, caplog):
    refuse(sql, "completed", "failed")
    params = request("task", "completed", **NEW)
    assert await seen_by_client(make(lease=0.3), "blocking", params) == ["InternalError"]
    await eventually(lambda: "cannot be ended" in caplog.text)
    sql.execute("ALTER TABLE eventstore.events DROP CONSTRAINT no")
    await on_record(store, "failed")


async def test_a_time_limit_stops_the_executor_even_if_its_cancel_is_refused(make, store, sql):
    refuse(sql, "canceled")
    agent = ScriptedAgent()
    handler, params = make(agent=agent, time_limit=0.2), request("task", "hang", **NEW)
    assert await seen_by_client(handler, "blocking", params) == ["InternalError"]
    assert agent.happened["/t"] == ["started", "stopped"]
    assert "failed" in await kinds_of(store)


async def test_a_lack_of_room_is_waited_out(make, store, sql):
    sql.execute(
        "CREATE SEQUENCE tries; CREATE FUNCTION full_disk() RETURNS trigger LANGUAGE plpgsql AS $$ "
        "BEGIN IF nextval('public.tries') < 5 THEN RAISE disk_full; END IF; RETURN NEW; END $$; "
        "CREATE TRIGGER full_disk BEFORE INSERT ON eventstore.events FOR EACH ROW "
        "WHEN (NEW.state = 'TASK_STATE_COMPLETED') EXECUTE FUNCTION full_disk()"
    )
    params = request("task", "completed", **NEW)
    assert await seen_by_client(make(), "blocking", params) == ["task completed"]
