"""Every error the store raises on purpose. `code` is stable; the wording is not."""

from typing import Any, ClassVar


class EventStoreError(Exception):
    """The base of all the errors below."""

    code: ClassVar[str] = "error"

    def __reduce__(self) -> tuple[Any, ...]:
        # Python would call the class with the message, which is not what most of these take.
        return _unpickle, (type(self), self.args), vars(self)


def _unpickle(kind: type[EventStoreError], args: tuple[Any, ...]) -> EventStoreError:
    return kind.__new__(kind, *args)


class InvalidInputError(EventStoreError, ValueError):
    """An event, id, cursor or setting is malformed or past a limit. Nothing was stored."""

    code = "invalid-input"


class AmbiguousSubjectError(InvalidInputError):
    """Several owners have a subject of that name, and they may be several people."""

    code = "ambiguous-subject"

    def __init__(self, subject: str, owners: list[str]) -> None:
        self.owners = sorted(owners)
        more = f" and {len(owners) - 20:,} more" if len(owners) > 20 else ""
        super().__init__(
            f"{len(owners):,} owners have a subject named {subject!r}, who may be different "
            f"people: {', '.join(map(repr, self.owners[:20]))}{more}. Nothing was done. Name one "
            "owner (--owner), or take the subject under all owners (--all-owners, in Python "
            "`all_owners`, and over HTTP `allOwners`)."
        )


class TooLargeError(InvalidInputError):
    """A request's body is past its limit."""

    code = "too-large"


class UnauthorizedError(EventStoreError):
    """No token, or one that is unknown, revoked or expired."""

    code = "unauthorized"


class ForbiddenError(EventStoreError):
    """The token's role does not allow this."""

    code = "forbidden"


class TooManyStreamsError(EventStoreError):
    code = "too-many-streams"


class RateLimitedError(EventStoreError):
    """The token is over its rate. The request was not carried out."""

    code = "rate-limited"

    def __init__(self, token_name: str, rate: str, retry_after: int) -> None:
        super().__init__(
            f"Token {token_name!r} is over its rate of {rate}. Try again in {retry_after:,} s."
        )
        self.retry_after = retry_after


class NotFoundError(EventStoreError):
    """This owner has no such task, context or version."""

    code = "not-found"

    def __init__(
        self,
        message: str,
        *,
        task_id: str | None = None,
        context_id: str | None = None,
        owner: str | None = None,
    ) -> None:
        super().__init__(message)
        self.task_id = task_id
        self.context_id = context_id
        self.owner = owner


class TaskNotFoundError(NotFoundError):
    code = "task-not-found"

    def __init__(self, task_id: str, owner: str) -> None:
        super().__init__(
            f"Task {task_id!r} not found for owner {owner!r}.", task_id=task_id, owner=owner
        )


class ContextNotFoundError(NotFoundError):
    code = "context-not-found"

    def __init__(self, context_id: str, owner: str) -> None:
        super().__init__(
            f"Context {context_id!r} not found for owner {owner!r}.",
            context_id=context_id,
            owner=owner,
        )


class ConflictError(EventStoreError):
    """A well-formed write that the stored history does not allow."""

    code = "conflict"


class StaleVersionError(ConflictError):
    code = "stale-version"

    def __init__(self, task_id: str, expected: int, actual: int) -> None:
        super().__init__(
            f"Task {task_id!r} is at version {actual}, not {expected}. Read it again and retry."
        )
        self.task_id = task_id
        self.expected = expected
        self.actual = actual


class TaskFinishedError(ConflictError):
    code = "task-finished"

    def __init__(self, task_id: str, state: str, version: int) -> None:
        super().__init__(
            f"Task {task_id!r} has ended as {state} and cannot change. "
            "Start a new task in the same context."
        )
        self.task_id = task_id
        self.state = state
        self.version = version


class TaskHiddenError(ConflictError):
    code = "task-hidden"

    def __init__(
        self,
        task_id: str,
        why: str = "was hidden or redacted: it cannot change, and its id stays taken",
    ) -> None:
        super().__init__(f"Task {task_id!r} {why}.")
        self.task_id = task_id


class TaskFullError(ConflictError):
    """The task has as many events of one type as it may, such as delegations."""

    code = "task-full"

    def __init__(self, task_id: str, event_type: str, most: int) -> None:
        super().__init__(
            f"Task {task_id!r} has reached its limit of {most:,} {event_type} events, so this one "
            "is refused. Go on in a new task."
        )
        self.task_id = task_id


class IdempotencyKeyReusedError(ConflictError):
    code = "idempotency-key-reused"

    def __init__(self) -> None:
        super().__init__("This idempotency key was already used for other content. Use a new key.")


class OnHoldError(ConflictError):
    """A legal hold keeps it from being redacted."""

    code = "on-hold"

    def __init__(self, message: str, *, holds: list[str] | None = None) -> None:
        super().__init__(message)
        self.holds = holds or []


class ErasureIncompleteError(ConflictError):
    """All that was in reach has gone, and delegated work on this store still has a copy."""

    code = "erasure-incomplete"

    def __init__(self, message: str, report: Any) -> None:
        super().__init__(message)
        self.report = report
        """The `RedactionReport`."""


class StepError(EventStoreError):
    """The base of what `step` raises of its own."""

    code = "step-error"


class StepInterruptedError(StepError):
    """The step had begun and not ended, so it may have had its effect. It was not run again."""

    code = "step-interrupted"

    def __init__(self, name: str, key: str) -> None:
        super().__init__(
            f"Step {name!r} was cut off in an earlier run, and may have had its effect, so it is "
            f"not run again. Its key was {key}. If it is safe to repeat, pass idempotent=True."
        )
        self.name = name
        self.key = key


class StepMismatchError(StepError):
    """The step is on record with other arguments. It was not run, and gave no recorded result."""

    code = "step-mismatch"

    def __init__(self, name: str, sequence: int) -> None:
        super().__init__(
            f"Step {name!r} is on record, as event {sequence}, with other arguments than it has "
            "now. Get what varies between runs, such as the time or a model's answer, from a step."
        )
        self.name = name


class StepResultError(StepError):
    """The step has run, and its result cannot be stored, or be read back as its type."""

    code = "step-result"


class StepFailedError(StepError):
    """The step had raised an exception that cannot be made again from its record."""

    code = "step-failed"

    def __init__(self, name: str, error_type: str, message: str) -> None:
        super().__init__(f"Step {name!r} raised {error_type} when it ran: {message}")
        self.name = name
        self.error_type = error_type


class LogSilentError(EventStoreError):
    """A watched log has given no fresh checkpoint for too long."""

    code = "log-silent"


class ContentRedactedError(EventStoreError):
    """It cannot be replayed: its content is gone."""

    code = "content-redacted"


class AgentUnreachableError(EventStoreError):
    """The agent of a rerun could not be reached, or did not speak A2A."""

    code = "agent-unreachable"


class RecordDamagedError(EventStoreError):
    """What is stored is not what was written: part of it is missing, or fails its hash."""

    code = "record-damaged"


class RecordBusyError(EventStoreError):
    """Redactions kept a verification or an export from finishing. It is no sign of damage."""

    code = "record-busy"


class ClocksDifferError(EventStoreError):
    """The database's clock is so far from the signer's that a checkpoint would fail a sound log."""

    code = "clocks-differ"


class BucketError(EventStoreError):
    """An S3-compatible bucket, or the archive's folder, could not be reached, or refused."""

    code = "bucket-error"


class NoTemporarySpaceError(EventStoreError):
    """A server could not put a large body or answer in a temporary file."""

    code = "no-temporary-space"

    def __init__(self, cause: str) -> None:
        super().__init__(
            f"The server cannot write to its TMPDIR, where large bodies and answers wait: {cause}. "
            "Try again later."
        )


class DatabaseError(EventStoreError):
    """Postgres refused a statement: a missing privilege, a full disk, a read-only server."""

    code = "database-error"


class DatabaseUnavailableError(DatabaseError):
    """Postgres did not answer in time. A write that ends this way may have been stored."""

    code = "database-unavailable"


class OverloadedError(DatabaseUnavailableError):
    """The call waited too long for its turn in this process. Postgres may be well."""

    code = "overloaded"

    def __init__(self, resource: str, seconds: float) -> None:
        super().__init__(
            f"The server is overloaded: this call waited {seconds:g} s for its turn with "
            f"{resource}. Try again later, with fewer calls at once."
        )


class QueueFullError(DatabaseUnavailableError):
    """A message was not taken, since too many wait for their turn in this process."""

    code = "overloaded"

    def __init__(self, why: str) -> None:
        super().__init__(f"{why} This one was not stored. Send it again later.")


class QueryTimeoutError(DatabaseError):
    code = "query-timeout"

    def __init__(self, seconds: float) -> None:
        super().__init__(f"The query took over {seconds:g} s, and was stopped. Ask for less.")


class SchemaMissingError(DatabaseError):
    code = "schema-missing"


class SchemaIncompatibleError(DatabaseError):
    code = "schema-incompatible"
