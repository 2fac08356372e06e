"""Checkpoints, proofs and bundles. All but consistency need the server to have a key."""

from typing import Annotated

from fastapi import Path, Query, Response
from fastapi.responses import PlainTextResponse

from eventstore.access.rules import Action
from eventstore.access.serving import Bundle
from eventstore.types import ConsistencyProof

from ..dependencies import Caller, CurrentService, Id, Owner, Owners
from ..responses import as_bundle, as_history, as_json
from .authorization import authorized_router, needs

router = authorized_router("Proof")
# To sign is to hash all that is new, which would never get done if it were cut short each time.
_AUDIT = needs(Action.AUDIT, timed=False)


@router.get("/checkpoint", response_class=PlainTextResponse, openapi_extra=_AUDIT)
async def get_checkpoint(service: CurrentService) -> str:
    """The latest signed C2SP checkpoint."""
    return await service.live.latest_checkpoint(service.key_file)


@router.get("/consistency", response_model=ConsistencyProof, openapi_extra=_AUDIT)
async def prove_consistency(
    service: CurrentService,
    old_size: Annotated[int, Query(alias="oldSize", ge=1)],
    new_size: Annotated[int, Query(alias="newSize", ge=1)],
) -> Response:
    """The proof that a later checkpoint's log begins with an earlier one's."""
    return await as_json(service, await service.live.prove_consistency(old_size, new_size))


@router.get(
    "/contexts/{context_id}/events/{sequence}/proof",
    response_class=PlainTextResponse,
    openapi_extra=_AUDIT,
)
async def prove_event(
    context_id: Id, sequence: Annotated[int, Path(ge=1)], service: CurrentService, owner: Owner
) -> str:
    """A C2SP tlog-proof that this event's hash is in a signed checkpoint."""
    return await service.live.prove_event(
        context_id, sequence, key_file=service.key_file, owner=owner
    )


@router.get(
    "/contexts/{context_id}/bundle",
    response_model=Bundle,
    openapi_extra=needs(Action.AUDIT, timed=False, is_query=True),
)
async def download_bundle(
    context_id: Id, service: CurrentService, token: Caller, owner: Owner
) -> Response:
    """The context's whole record, to be verified with no database."""
    return await as_bundle(service, token, owner, context_id)


@router.get(
    "/history",
    response_class=Response,
    responses={200: {"content": {"application/zip": {}}}},
    openapi_extra=needs(Action.AUDIT, timed=False, is_query=True),
)
async def download_history(
    service: CurrentService,
    token: Caller,
    owner: Owners,
    subject: Annotated[str | None, Query(description="Without it, the whole owner.")] = None,
    all_owners: Annotated[
        bool, Query(alias="allOwners", description="Under every owner who has such a subject.")
    ] = False,
    with_delegated: Annotated[
        bool, Query(alias="withDelegated", description="False leaves out the delegated work.")
    ] = True,
) -> Response:
    """A zip of an owner's or a subject's whole history, signed as complete."""
    return await as_history(
        service, token, owner, subject, all_owners=all_owners, with_delegated=with_delegated
    )
