"""What can go wrong with a call to the upstream, and what its client is told of that."""

from collections.abc import Mapping
from datetime import timedelta
from typing import Any

from a2a.utils import errors
from a2a.utils.errors import A2A_REASON_TO_ERROR, JSON_RPC_ERROR_CODE_MAP, A2AError

from eventstore.a2a.relayed_errors import RelayedError
from eventstore.a2a.remote_task import CallError
from eventstore.errors import AgentUnreachableError
from eventstore.model.times import format_duration
from eventstore.proxy.headers import answer_headers, seconds_until, without_secrets

_CHARACTERS = 2000
_BY_CODE = {code: kind for kind, code in JSON_RPC_ERROR_CODE_MAP.items()}
_BY_NAME = {kind.__name__: kind for kind in JSON_RPC_ERROR_CODE_MAP}
_NOT_UP = (408, 429, 502, 503, 504)


class NotUpError(AgentUnreachableError):
    """It may be, a little later."""


class UpstreamError(CallError):
    """Its text says what the upstream did, and is fit for the record."""

    def __init__(
        self,
        what: str,
        *,
        status: int | None = None,
        kind: type[A2AError] | None = None,
        is_unreachable: bool = False,
    ) -> None:
        super().__init__(f"The upstream agent {what}.")
        self.what, self.status, self.kind = what, status, kind
        self.is_transient = is_unreachable or status == 429 or (status or 0) >= 500
        self.is_not_up = is_unreachable or status in _NOT_UP
        self.is_internal = kind in (errors.InternalError, errors.InvalidAgentResponseError)
        self.refuses_caller = status in (401, 403)
        self.why = ""
        """What was wrong with its answer, in a sentence."""

    def for_client(self, note: str = "") -> RelayedError:
        return RelayedError(
            f"{self} {note}".strip(), 504 if isinstance(self, SilenceError) else 502
        )


class UndeliveredError(UpstreamError):
    def __init__(self) -> None:
        super().__init__("could not be reached", is_unreachable=True)


class SilenceError(UpstreamError):
    def __init__(self, seconds: float) -> None:
        duration = format_duration(timedelta(seconds=seconds))
        super().__init__(f"made no progress for {duration}", is_unreachable=True)


class InvalidAnswerError(UpstreamError):
    def __init__(self, why: str, text: str = "") -> None:
        super().__init__("gave no valid A2A answer")
        self.why, self.text = why, text


class NoCredentialsError(UpstreamError):
    def __init__(self) -> None:
        super().__init__("accepts none of the credentials that the proxy has for this task")


class AnsweredError(UpstreamError):
    """The upstream, or a gateway before it, has answered with an error. The client gets that."""

    def __init__(
        self,
        status: int,
        headers: Mapping[str, str],
        answer: Any,
        page: bytes,
        *,
        is_rpc: bool,
        sent_with: Mapping[str, str],
    ) -> None:
        kind, said = _recognized(answer, status, is_rpc=is_rpc)
        what = f"answered with {kind.__name__ if kind else f'HTTP status {status}'}"
        super().__init__(what, status=status, kind=kind)
        self.retry_after = seconds_until(headers.get("retry-after", "")) if self.is_not_up else None
        told = without_secrets(said, sent_with)[:_CHARACTERS]
        message = f"The upstream agent {what}: {told}" if told else str(self)
        self._relayed = RelayedError(message, status, answer_headers(headers), is_rpc=is_rpc)
        if kind is not None or status < 400:
            self._relayed.kind, self._relayed.said = kind or errors.InternalError, said
            self._relayed.document = answer
        else:
            typed = {"content-type": headers.get("content-type", "text/plain")}
            self._relayed.page, self._relayed.headers = page, {**self._relayed.headers, **typed}
        self.args = (message,)

    def for_client(self, note: str = "") -> RelayedError:
        return self._relayed


def _recognized(answer: Any, status: int, *, is_rpc: bool) -> tuple[type[A2AError] | None, str]:
    """The error's type, if it is one of A2A, and its text."""
    if not isinstance(answer, dict):
        return None, ""
    error = answer["error"] if isinstance(answer.get("error"), dict) else answer
    said, code = str(error.get("message") or ""), error.get("code")
    if type(code) is int and (code < 0 or (is_rpc and "jsonrpc" in answer)):
        is_own = code not in _BY_CODE
        return _BY_CODE.get(code, errors.InternalError), said + f" (code {code})" * is_own
    if is_rpc:
        return None, said
    details = given if isinstance(given := error.get("details"), list) else []
    reasons = [str(one.get("reason")) for one in details if isinstance(one, dict)]
    kinds = [*map(A2A_REASON_TO_ERROR.get, reasons), _BY_NAME.get(str(error.get("type")))]
    # The REST binding of 0.3 has no more than a status and a text.
    kinds.append(errors.TaskNotFoundError if status == 404 and said else None)
    return next(filter(None, kinds), None), said
