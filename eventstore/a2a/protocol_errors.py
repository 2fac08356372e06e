"""The store's errors, as an A2A client is to see them."""

from collections.abc import Iterator
from contextlib import contextmanager

from a2a.utils.errors import InternalError, InvalidParamsError, TaskNotFoundError

from eventstore import errors
from eventstore.logs import logger


@contextmanager
def as_protocol_errors() -> Iterator[None]:
    try:
        yield
    except errors.InvalidInputError as error:
        raise InvalidParamsError(str(error)) from error
    except (errors.TaskNotFoundError, errors.TaskHiddenError) as error:
        raise TaskNotFoundError from error
    except (errors.OverloadedError, errors.QueueFullError, errors.TooManyStreamsError) as error:
        raise InternalError(str(error), {"code": error.code, "retryAfter": "5"}) from error
    except (errors.DatabaseError, errors.BucketError, errors.RecordDamagedError) as error:
        # Where the database is, and what it said, is for the server's log.
        logger.error("%s", error)
        is_refusal = type(error) is errors.DatabaseError
        what = "refused this" if is_refusal else "is not available"
        if isinstance(error, errors.BucketError):
            raise InternalError(
                "This needs the task store's archive or its bucket, which is not available.",
                {"code": error.code},
            ) from error
        raise InternalError(f"The task store {what}.") from error
