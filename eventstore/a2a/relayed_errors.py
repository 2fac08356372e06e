"""An error that an agent elsewhere gave, on its way to the client."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from a2a.server.request_handlers import build_error_response
from a2a.utils.error_handlers import build_rest_error_payload
from a2a.utils.errors import A2A_ERROR_MAPPING, A2AError, InternalError
from starlette.responses import JSONResponse, Response

from eventstore.model.document import Document


@dataclass(eq=False)
class RelayedError(A2AError):
    """A client of the binding that it came by gets it unchanged."""

    message: str
    """Fit for the record: it has none of the caller's credentials."""
    status: int = 200
    headers: Mapping[str, str] = field(default_factory=dict)
    kind: type[A2AError] = InternalError
    said: str = ""
    document: Document | None = None
    """The whole answer, if it was an error of A2A."""
    is_rpc: bool = True
    page: bytes | None = None
    """Any other answer, such as a gateway's. `headers` has its type."""

    def __str__(self) -> str:
        return self.message

    def as_json(self, call_id: Any, *, is_rpc: bool) -> Document:
        if self.document is not None and self.is_rpc == is_rpc:
            return {**self.document, "jsonrpc": "2.0", "id": call_id} if is_rpc else self.document
        error = self.kind(self.said or self.message)
        return build_error_response(call_id, error) if is_rpc else build_rest_error_payload(error)

    def as_response(self, call_id: Any, *, is_rpc: bool) -> Response:
        if self.page is not None:
            return Response(self.page, self.status, self.headers)
        status, usual = self.status, A2A_ERROR_MAPPING[self.kind].http_code
        if self.document is not None and self.is_rpc != is_rpc and status in (200, usual):
            status = 200 if is_rpc else usual
        return JSONResponse(self.as_json(call_id, is_rpc=is_rpc), status, self.headers)
