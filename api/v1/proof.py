"""Checkpoints, proofs and bundles. All but consistency need the server to have a key."""

from typing import Annotated

from fastapi import Path, Query, Response
from fastapi.responses import PlainTextResponse

from eventstore.access.rules import Action
from eventstore.ledger import proofs
from eventstore.ledger.bundle import Bundle
from eventstore.ledger.signer import latest_checkpoint

from ..dependencies import Id, Live, Owner, Running
from ..responses import as_bundle, as_json
from .authorization import authorized_router, needs

router = authorized_router("Proof")
# To sign is to hash all that is new, which would never get done if it were cut short each time.
_AUDIT = needs(Action.AUDIT, timed=False)


@router.get("/checkpoint", response_class=PlainTextResponse, openapi_extra=_AUDIT)
async def get_checkpoint(service: Running, live: Live) -> str:
    """The latest signed C2SP checkpoint."""
    return await latest_checkpoint(live.log, service.key_file)


@router.get("/consistency", response_model=proofs.ConsistencyProof, openapi_extra=_AUDIT)
async def prove_consistency(
    live: Live,
    old_size: Annotated[int, Query(alias="oldSize", ge=1)],
    new_size: Annotated[int, Query(alias="newSize", ge=1)],
) -> Response:
    """The proof that a later checkpoint's log begins with an earlier one's."""
    return as_json(await proofs.prove_consistency(live.log, old_size, new_size))


@router.get(
    "/contexts/{context_id}/events/{sequence}/proof",
    response_class=PlainTextResponse,
    openapi_extra=_AUDIT,
)
async def prove_event(
    context_id: Id, sequence: Annotated[int, Path(ge=1)], service: Running, live: Live, owner: Owner
) -> str:
    """A C2SP tlog-proof that this event's hash is in a signed checkpoint."""
    return await proofs.prove_event(live.log, service.key_file, owner, context_id, sequence)


@router.get("/contexts/{context_id}/bundle", response_model=Bundle, openapi_extra=_AUDIT)
async def download_bundle(context_id: Id, service: Running, owner: Owner) -> Response:
    """The context's whole record, to be verified with no database."""
    return await as_bundle(service, owner, context_id)
