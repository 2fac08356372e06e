"""A folder in an S3-compatible bucket. What its own settings leave open, boto3 finds as usual."""

import base64
import hashlib
import re
import tempfile
from collections.abc import AsyncGenerator, Callable, Iterable
from contextlib import closing
from functools import cached_property
from typing import Any, NamedTuple, TypeVar

from eventstore.capacity.offload import Threads
from eventstore.errors import BucketError, InvalidInputError
from eventstore.model.attachments import PIECE_BYTES
from eventstore.settings import Settings

T = TypeVar("T")

_THREADS = 16
_CONNECT_SECONDS = 5
_SILENT_SECONDS = 30


class Range(NamedTuple):
    """Some of a file's bytes."""

    data: bytes
    start: int
    version: str
    """It changes when the file is replaced."""


def threads_for_waiting() -> Threads:
    """Each place has its own, so that one which hangs holds up nothing else."""
    return Threads("eventstore-files", _THREADS, _THREADS)


class Bucket:
    def __init__(self, url: str) -> None:
        match = re.fullmatch(r"s3://([\w.-]+)(?:/(.*?))?/*", url)
        if match is None:
            raise InvalidInputError(
                f"{url[:100]!r} is not a bucket's URL, like s3://bucket/folder."
            )
        self._name = match[1]
        self._threads = threads_for_waiting()
        self._prefix = f"{match[2]}/" if match[2] else ""
        self.url = f"s3://{self._name}/{self._prefix}".rstrip("/")

    async def put(self, name: str, pieces: Iterable[bytes]) -> None:
        def write() -> None:
            # boto3 goes through a body more than once.
            with tempfile.SpooledTemporaryFile(PIECE_BYTES) as file:
                md5 = hashlib.md5(usedforsecurity=False)
                for piece in pieces:
                    file.write(piece)
                    md5.update(piece)
                file.seek(0)
                checksum = base64.b64encode(md5.digest()).decode()
                self._client.put_object(**self._place(name), Body=file, ContentMD5=checksum)

        await self._call(write)

    async def get(self, name: str) -> AsyncGenerator[bytes, None]:
        """Whole pieces, but for the last. None at all if there is no such object."""

        def open_body() -> Any:
            try:
                return self._client.get_object(**self._place(name))["Body"]
            except self._client.exceptions.NoSuchKey:
                return None

        if (body := await self._call(open_body)) is not None:
            with closing(body):
                while piece := await self._call(lambda: body.read(PIECE_BYTES)):
                    yield piece

    async def read(self, name: str, start: int, end: int | None = None) -> Range | None:
        """A negative `start` counts from the end. None if there is no such object."""

        def read() -> Range | None:
            wanted = f"bytes={start}" if start < 0 else f"bytes={start}-{end - 1 if end else ''}"
            try:
                found = self._client.get_object(**self._place(name), Range=wanted)
            except self._client.exceptions.NoSuchKey:
                return None
            except self._client.exceptions.ClientError as error:
                if error.response["ResponseMetadata"]["HTTPStatusCode"] != 416:
                    raise
                return Range(b"", 0, "")
            first = re.match(r"bytes (\d+)-", found.get("ContentRange", ""))
            return Range(found["Body"].read(), int(first[1]) if first else 0, found["ETag"])

        return await self._call(read)

    async def names(self, folder: str) -> list[str]:
        def listed() -> list[str]:
            prefix = f"{self._prefix}{folder}/"
            pages = self._client.get_paginator("list_objects_v2")
            keys = pages.paginate(Bucket=self._name, Prefix=prefix).search("Contents[].Key")
            return [key.removeprefix(prefix) for key in keys if key and key != prefix]

        return await self._call(listed)

    async def delete(self, name: str) -> None:
        """With its old versions, in a bucket that keeps them."""

        def remove() -> None:
            if self._client.delete_object(**self._place(name)).get("DeleteMarker"):
                self._delete_versions(name, but_latest=False)

        await self._call(remove)

    async def delete_old_versions(self, name: str) -> None:
        def remove() -> None:
            if "VersionId" in self._client.head_object(**self._place(name)):
                self._delete_versions(name, but_latest=True)

        await self._call(remove)

    def _delete_versions(self, name: str, *, but_latest: bool) -> None:
        place, pages = self._place(name), self._client.get_paginator("list_object_versions")
        for found in list(pages.paginate(Bucket=self._name, Prefix=place["Key"])):
            for old in (*found.get("Versions", ()), *found.get("DeleteMarkers", ())):
                if old["Key"] == place["Key"] and not (but_latest and old["IsLatest"]):
                    self._client.delete_object(**place, VersionId=old["VersionId"])

    def _place(self, name: str) -> dict[str, str]:
        return {"Bucket": self._name, "Key": self._prefix + name}

    @cached_property
    def _client(self) -> Any:
        import boto3
        from botocore.config import Config

        settings = Settings()
        key_id, secret = settings.bucket_access_key_id, settings.bucket_secret_access_key
        if (key_id is None) != (secret is None):
            raise BucketError(
                "Set both EVENTSTORE_BUCKET_ACCESS_KEY_ID and EVENTSTORE_BUCKET_SECRET_ACCESS_KEY, "
                "or neither."
            )
        # An agent's region means nothing at another endpoint.
        usual_region = "us-east-1" if settings.bucket_endpoint else None
        return boto3.session.Session().client(
            "s3",
            endpoint_url=settings.bucket_endpoint,
            region_name=settings.bucket_region or usual_region,
            aws_access_key_id=key_id,
            aws_secret_access_key=secret and secret.get_secret_value(),
            # boto3's own checksums come in a trailer, which not every store takes. All take MD5.
            config=Config(
                request_checksum_calculation="when_required",
                response_checksum_validation="when_required",
                connect_timeout=_CONNECT_SECONDS,
                read_timeout=_SILENT_SECONDS,
                retries={"mode": "standard"},
                max_pool_connections=_THREADS,
            ),
        )

    async def _call(self, work: Callable[[], T]) -> T:
        try:
            from botocore.exceptions import BotoCoreError, ClientError
        except ImportError:
            raise BucketError(f"{self.url} needs boto3. Install it: pip install boto3") from None
        try:
            return await self._threads.run(None, work)
        except (BotoCoreError, ClientError, OSError, ValueError) as error:
            raise BucketError(f"The bucket at {self.url} failed: {error}") from error
