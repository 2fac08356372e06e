"""The routes."""

from typing import Annotated

from fastapi import APIRouter, Depends, Request
from fastapi.responses import JSONResponse

from eventstore import EventStore
from eventstore.types import ContextBranches

router = APIRouter()


async def _store(request: Request) -> EventStore:
    store: EventStore = request.app.state.store
    return store


Store = Annotated[EventStore, Depends(_store)]


# `:path`, because an id may hold a slash, and the server decodes %2F before it routes.
@router.get("/v1/contexts/{context_id:path}/branches", response_model=ContextBranches)
async def branches(context_id: str, store: Store, owner: str = "") -> JSONResponse:
    """A context's tasks in order of creation, with how each ended and what took over."""
    return JSONResponse((await store.branches(context_id, owner=owner)).to_json())


@router.get("/healthz")
async def health() -> dict[str, str]:
    """Answers while the process runs."""
    return {"status": "ok"}
