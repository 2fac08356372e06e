"""Nothing that can be asked of a store changes when it is archived."""

from random import Random

from eventstore import EventStore
from tests.archive.histories import Questions, Writer
from tests.support.archives import NOW, fill_tile, use_small_files
from tests.support.postgres import value


def pytest_generate_tests(metafunc):
    metafunc.parametrize("seed", range(40 if metafunc.config.getoption("--long") else 1))


async def whole_feed(store):
    return [item async for item in store.feed(owner=None, follow=False)]


async def test_every_answer_is_the_same_after_archiving(
    store, url, sql, key, tmp_path, monkeypatch, seed
):
    use_small_files(monkeypatch)
    writer = Writer(store, Random(seed))
    # The second round writes to archived tasks and contexts, and ends those that were left open.
    for _ in range(2):
        await writer.write(260)
        await fill_tile(store)
        checkpoint, feed = await store.checkpoint(key.file), await whole_feed(store)
        questions = Questions(writer, feed)
        before = await questions.answers(store)
        rows = value(sql, "SELECT count(*) FROM eventstore.events")

        await store.archive(older_than=NOW, to=tmp_path / "archive")

        assert value(sql, "SELECT count(*) FROM eventstore.events") < rows
        assert (await store.rebuild(check=True)).drifted == 0
        sql.execute("TRUNCATE eventstore.tasks, eventstore.contexts, eventstore.search")
        async with EventStore(url) as other:
            await other.rebuild()
            assert (await whole_feed(other))[: len(feed)] == feed
            for question, answer in (await questions.answers(other)).items():
                assert answer == before[question], question
            verified = await other.verify(checkpoints=checkpoint, public_key=key.public)
            assert (verified.problems, verified.authentic) == ([], True)
