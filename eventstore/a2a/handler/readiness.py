"""What a load balancer is told."""

import asyncio

from starlette.responses import JSONResponse, Response

from eventstore.capacity.temporary_files import check_temporary_space
from eventstore.errors import (
    DatabaseError,
    NoTemporarySpaceError,
    SchemaIncompatibleError,
    SchemaMissingError,
)
from eventstore.store import EventStore

_READY_SECONDS = 2


async def readiness_of(store: EventStore) -> Response:
    try:
        await asyncio.wait_for(store.ping(), _READY_SECONDS)
        check_temporary_space()
    except NoTemporarySpaceError as error:
        return not_ready(str(error))
    except (SchemaMissingError, SchemaIncompatibleError):
        return not_ready("The database does not have this release's schema.")
    except (DatabaseError, TimeoutError):
        return not_ready("The database does not answer.")
    return JSONResponse({"status": "ok"})


def not_ready(why: str) -> Response:
    return JSONResponse({"status": "not ready", "detail": why}, 503)
