import tempfile

import pytest

from eventstore import EventStore
from eventstore.errors import BucketError
from tests.support.frames import file_chunk, task


async def test_a_file_that_cannot_wait_in_tmpdir_for_its_bucket_is_a_clear_error(
    url, tmp_path, monkeypatch
):
    """It fails before any client for the bucket is made."""
    async with EventStore(url, files_url="s3://store") as store:
        await store.append(task())
        monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "gone"))
        monkeypatch.setattr("eventstore.log.bucket.Bucket._client", None)
        with pytest.raises(BucketError, match="gone"):
            await store.append(file_chunk(bytes(2**20)))
