"""The forms that answers take."""

import asyncio
import re
import shutil
import tempfile
import zipfile
from collections.abc import AsyncGenerator, AsyncIterator, Awaitable, Callable, Iterator
from contextlib import aclosing, asynccontextmanager
from functools import partial
from pathlib import Path
from typing import NamedTuple, TypeVar
from urllib.parse import quote

from fastapi import Response

from eventstore.access.rules import Token
from eventstore.access.serving import csv_text
from eventstore.capacity.budget import Work
from eventstore.capacity.offload import in_thread
from eventstore.capacity.temporary_files import in_temporary_space
from eventstore.model.document import Document, text_pieces, to_text
from eventstore.model.events import Page, Record
from eventstore.model.json_steps import dump_in_steps
from eventstore.model.limits import MAX_PAGE_SIZE
from eventstore.model.placeholders import MARK
from eventstore.types import Task

from .read_log import Read
from .service import Service
from .spool import Download, Spool

R = TypeVar("R", bound=Record)

OR_CSV: dict[int | str, Document] = {200: {"content": {"text/csv": {"schema": {"type": "string"}}}}}

_JSON = "application/json"


async def as_json(
    service: Service, found: Record | Task, version: int | None = None, status: int = 200
) -> Response:
    """With a task's version, that is the ETag."""
    service.sending(found)
    headers = {} if version is None else {"ETag": f'"{version}"'}
    if (text := short_json(service.work, found)) is not None:
        return Response(text, status, headers, _JSON)
    spool = await Spool.of_text(service.work, json_pieces(found))
    return await spool.response(service.live, _JSON, status, headers)


def short_json(work: Work, found: Record | Task) -> str | None:
    """None if the request has read anything large, or the text has a large file."""
    return None if work.is_large or MARK in (text := to_text(found.to_json())) else text


def json_pieces(found: Record | Task) -> Iterator[str]:
    yield from text_pieces(dump_in_steps(found))


def attachment(filename: str) -> dict[str, str]:
    """Headers for a download that is never rendered, whatever its name and bytes."""
    name = re.sub(r"[\x00-\x1f\x7f-\x9f/\\\u202a-\u202e\u2066-\u2069]", "_", filename)[-200:]
    plain = re.sub(r"[^\w.-]", "_", name, flags=re.ASCII)
    both = f"filename=\"{plain}\"; filename*=UTF-8''{quote(name, safe='')}"
    return {"Content-Disposition": f"attachment; {both}", "Content-Security-Policy": "sandbox"}


async def as_download(
    service: Service, name: str, media_type: str, spool: Spool, *, made_of: object
) -> Response:
    service.sending(made_of)
    return await spool.response(service.live, media_type, 200, attachment(name))


class Paging(NamedTuple):
    as_csv: bool
    limit: int = MAX_PAGE_SIZE
    cursor: str | None = None


async def as_list(
    service: Service,
    name: str,
    kind: type[R],
    read: Callable[..., Awaitable[Page[R]]],
    paging: Paging,
) -> Response:
    if not paging.as_csv:
        return await as_json(service, await read(limit=paging.limit, cursor=paging.cursor))

    async def spooled(at: str | None, *, is_first: bool) -> tuple[Spool, str | None]:
        service.sending(page := await read(limit=MAX_PAGE_SIZE, cursor=at))
        text = csv_text(kind, page.items, with_heading=is_first)
        return await Spool.of_text(service.work, text), page.next_cursor

    async def pages(spool: Spool, at: str | None) -> AsyncGenerator[bytes, None]:
        while True:
            async with aclosing(spool.pieces(service.live)) as pieces:
                async for piece in pieces:
                    yield piece
            if at is None:
                return
            with service.work:
                spool, at = await spooled(at, is_first=False)

    # Before the status is sent, so that a refusal is still a problem document.
    first = await spooled(paging.cursor, is_first=True)
    return Download(pages(*first), 200, attachment(f"{name}.csv"), "text/csv")


async def as_bundle(service: Service, token: Token, owner: str, context_id: str) -> Response:
    async with _scratch_folder() as scratch:
        file = scratch / "bundle"
        await service.live.export(
            context_id, owner=owner, key_file=service.key_file, output=file, actor=token.actor
        )
        spool = Spool(file.open("rb"))
    name = f"{context_id}.bundle.json"
    return await as_download(service, name, _JSON, spool, made_of=Read(owner, context_id))


async def as_history(
    service: Service,
    token: Token,
    owner: str | None,
    subject: str | None,
    *,
    all_owners: bool = False,
    with_delegated: bool = True,
) -> Response:
    async with _scratch_folder() as scratch:
        folder, archive = scratch / "history", scratch / "history.zip"
        await service.live.export_history(
            owner=owner,
            subject=subject,
            all_owners=all_owners and owner is None,
            with_delegated=with_delegated,
            other_owners=token.owner is None,
            key_file=service.key_file,
            output=folder,
            actor=token.actor,
        )
        await in_thread(service.work, partial(_zip, folder, archive))
        spool = Spool(archive.open("rb"))
    name = f"{subject or owner or 'owner'}.history.zip"
    return await as_download(
        service, name, "application/zip", spool, made_of=Read(owner, None, subject)
    )


@asynccontextmanager
async def _scratch_folder() -> AsyncIterator[Path]:
    with in_temporary_space():
        scratch = Path(tempfile.mkdtemp())
        try:
            yield scratch
        finally:
            await asyncio.to_thread(shutil.rmtree, scratch, ignore_errors=True)


def _zip(folder: Path, archive: Path) -> None:
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as opened:
        for file in sorted(folder.iterdir()):
            opened.write(file, file.name)
