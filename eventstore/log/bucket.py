"""A folder in an S3-compatible bucket. boto3 finds the endpoint and the credentials as usual."""

import asyncio
import re
from collections.abc import Callable
from functools import cached_property
from typing import Any

from eventstore.errors import BucketError, InvalidInputError


class Bucket:
    def __init__(self, url: str) -> None:
        match = re.fullmatch(r"s3://([\w.-]+)(?:/(.*?))?/*", url)
        if match is None:
            raise InvalidInputError(
                f"{url[:100]!r} is not a bucket's URL, like s3://bucket/folder."
            )
        self._name = match[1]
        self._prefix = f"{match[2]}/" if match[2] else ""
        self.url = f"s3://{self._name}/{self._prefix}".rstrip("/")

    async def put(self, name: str, content: bytes) -> None:
        await self._call(lambda: self._client.put_object(**self._place(name), Body=content))

    async def get(self, name: str) -> bytes | None:
        def read() -> bytes | None:
            try:
                return bytes(self._client.get_object(**self._place(name))["Body"].read())
            except self._client.exceptions.NoSuchKey:
                return None

        content: bytes | None = await self._call(read)
        return content

    async def delete(self, name: str) -> None:
        await self._call(lambda: self._client.delete_object(**self._place(name)))

    def _place(self, name: str) -> dict[str, str]:
        return {"Bucket": self._name, "Key": self._prefix + name}

    @cached_property
    def _client(self) -> Any:
        import boto3

        return boto3.session.Session().client("s3")

    async def _call(self, work: Callable[[], Any]) -> Any:
        try:
            from botocore.exceptions import BotoCoreError, ClientError
        except ImportError:
            raise BucketError(f"{self.url} needs boto3. Install it: pip install boto3") from None
        try:
            return await asyncio.to_thread(work)
        except (BotoCoreError, ClientError, ValueError) as error:
            raise BucketError(f"The bucket at {self.url} failed: {error}") from error
