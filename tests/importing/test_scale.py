from eventstore.importing import apply
from tests.importing.captures import bring
from tests.support.frames import task


async def test_a_poll_does_not_read_all_the_polls_before_it(store, monkeypatch):
    read_task, payloads = apply.read_task, []

    async def counting(*arguments, **options):
        found = await read_task(*arguments, **options)
        payloads.extend(found.payloads)
        return found

    monkeypatch.setattr(apply, "read_task", counting)
    await bring(store, [task(metadata={"progress": n}) for n in range(50)])
    assert (await store.task("t")).task.metadata == {"progress": 49}
    assert len(payloads) < 50
