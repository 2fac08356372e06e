"""What a handler has recorded, as its users are shown it."""

import pytest

from eventstore.access.subject_store import SubjectStore
from tests.support.calls import on_record, start
from tests.support.sdk import caller


async def test_a_user_sees_their_replies_and_failures_without_the_exception(make, store):
    handler = make(owner_resolver=lambda _: "acme")
    await start(handler, "task", "completed", name="his", context=caller("bob")).closed()
    await start(handler, "reply Hello", name="chat", context=caller("ann")).closed()
    with pytest.raises(RuntimeError):
        await start(handler, "task", "working", "raise Oops", context=caller("ann")).closed()
    await on_record(store, "execution.failed", owner="acme")
    hers = SubjectStore(store, "ann")

    [header] = (await hers.contexts(owner="acme")).items
    assert (header.title, header.tasks, header.failed) == ('["reply Hello"]', 1, 1)
    context = await hers.branches("c", owner="acme")
    assert [one.message.parts[0].text for one in context.messages] == ['["reply Hello"]', "Hello"]
    [branch] = context.branches
    assert (branch.task_id, branch.failure.message) == ("t", None)
    assert (await store.branches("c", owner="acme")).branches[-1].failure.message == "Oops"

    await store.redact(task_id="t", owner="acme", reason="A complaint by Bob")
    [branch] = (await hers.branches("c", owner="acme")).branches
    assert (branch.redacted, branch.damaged, branch.redactions[0].reason) == (True, False, None)
