import pytest

from eventstore import Actor, EventStore, errors
from tests.support.frames import chunk, record, status, task


async def test_notes_stand_beside_what_they_speak_of_and_change_nothing(store, url):
    async with EventStore(url, agent="research") as agent:
        await record(agent, task(), chunk("x"), status("canceled"), task("open"))
    before = await store.task("t"), await store.tasks()

    on_task = await store.note("canceled by mistake", task_id="t", actor=Actor("operator", "qa"))
    on_event = await store.note("wrong figure", context_id="c", event=2)
    reply = await store.note("agreed", context_id="c", reply_to=on_task.sequence)
    on_context = await store.note("reviewed", context_id="c")
    await store.note("a note is not progress", task_id="open")

    assert (await store.task("t"), await store.tasks()) == before
    context = await store.branches("c")
    assert context.branches[0].notes == [on_task, on_event, reply]
    assert context.notes == [on_context]
    assert (on_task.author, on_event.about, reply.reply_to) == ("qa", 2, on_task.sequence)


async def test_a_note_needs_words_and_a_real_target(store):
    await record(store, task(), task("u"))
    for details, error in [
        ({"task_id": "absent"}, errors.TaskNotFoundError),
        ({"context_id": "c", "owner": "other"}, errors.ContextNotFoundError),
        ({"task_id": "t", "event": 2}, errors.NotFoundError),
        ({"context_id": "c", "event": 9}, errors.NotFoundError),
        ({"task_id": "t", "reply_to": 1}, errors.InvalidInputError),
        ({}, errors.InvalidInputError),
    ]:
        with pytest.raises(error):
            await store.note("text", **details)
    with pytest.raises(errors.InvalidInputError, match="empty"):
        await store.note("", task_id="t")
    assert (await store.contexts()).items[0].events == 2
