"""Reading a request's body, up to a limit."""

from starlette.requests import ClientDisconnect, Request

from eventstore.errors import InvalidInputError, TooLargeError


async def read_body(request: Request, most: int) -> bytes:
    too_large = TooLargeError(f"The body is over this route's limit of {most:,} bytes.")
    if int(request.headers.get("content-length", 0)) > most:
        raise too_large
    if request.headers.get("content-encoding", "identity") != "identity":
        raise InvalidInputError("Send the body as it is, with no Content-Encoding.")
    body = bytearray()
    try:
        async for piece in request.stream():
            body += piece
            if len(body) > most:
                raise too_large
    except ClientDisconnect:
        raise InvalidInputError("The client left before it had sent the whole body.") from None
    return bytes(body)
