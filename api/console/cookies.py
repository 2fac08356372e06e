"""The console's address as browsers see it, and the cookies that are set for that."""

from fastapi import Request, Response

from ..dependencies import service_of


def public_origin(request: Request) -> str:
    """A false header gains nothing: the issuer sends people back only to addresses that it has."""
    if given := service_of(request).settings.public_url:
        return given.rstrip("/")

    def forwarded(name: str) -> str:
        return request.headers.get(f"x-forwarded-{name}", "").partition(",")[0].strip()

    scheme = "https" if "https" in (request.url.scheme, forwarded("proto")) else "http"
    return f"{scheme}://{forwarded('host') or request.url.netloc}"


def page_within(wanted: str | None) -> str:
    """Where to go after signing in, which is never another site."""
    return wanted if wanted and wanted.startswith("/console/") else "/console/"


def set_cookie(
    request: Request,
    response: Response,
    name: str,
    value: str,
    path: str,
    seconds: int | None = None,
) -> None:
    is_secure = public_origin(request).startswith("https:")
    # Lax, so that a link which a colleague shares opens signed in, and so does the issuer's.
    response.set_cookie(
        name, value, seconds, path=path, httponly=True, samesite="lax", secure=is_secure
    )
