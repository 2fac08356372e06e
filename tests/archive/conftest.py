import pytest

from tests.support.archives import archive_all, stream
from tests.support.frames import chunk, file_chunk, record, status, task


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "archive"


@pytest.fixture
async def archived(store, folder):
    """In context c: a is completed, b was canceled, f has a file, and `open` has not ended."""
    await stream(store, "a", words=["alpha ", "and ", "more"], subject="ann")
    await stream(store, "b", words=["beta ", "and ", "less"], ends=None, subject="bob")
    await store.cancel("b", reason="wrong market")
    await record(store, task("f"), file_chunk(b"file" * 20_000, "f"), status("completed", "f"))
    await record(store, task("open", name="working"), chunk("so far", "open"))
    await archive_all(store, folder)
    return store
