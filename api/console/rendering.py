"""Templates. Whatever they are given is escaped, and its control characters are spelled out."""

from collections.abc import Iterator
from datetime import datetime, timedelta
from typing import Any
from urllib.parse import quote, urlencode

import jinja2
from fastapi import Request, Response
from fastapi.responses import HTMLResponse
from markupsafe import Markup, escape

from eventstore.access.rules import Action
from eventstore.model import formatting, step_text
from eventstore.model.act_text import act_text
from eventstore.model.json_steps import dump_in_steps
from eventstore.model.lifecycle import TERMINAL, parse_state, state_label
from eventstore.model.limits import MAX_PER_TASK
from eventstore.model.reading import by_attempt, read
from eventstore.model.times import in_utc

from ..dependencies import service_of
from ..spool import Spool
from . import cards, differences
from .content import event_blocks, excerpt, indented, naming_files, shortened
from .exact import exact
from .markdown import rendered

_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "Referrer-Policy": "same-origin",
}


def link(path: str, /, **parameters: object) -> str:
    """Ids go in the query, where even `..` survives a browser."""
    given = {
        name: in_utc(value).isoformat().replace("+00:00", "Z")
        if isinstance(value, datetime)
        else value
        for name, value in parameters.items()
        if value is not None and (name, value) != ("owner", "")
    }
    query = urlencode(given, doseq=True, quote_via=quote)
    return f"/console/{path}?{query}" if query else f"/console/{path}"


def page(request: Request, name: str, status: int = 200, /, **values: Any) -> HTMLResponse:
    return HTMLResponse("".join(_pieces(request, name, values)), status, _HEADERS)


async def long_page(request: Request, name: str, /, **values: Any) -> Response:
    """For one that shows content. It is rendered off the event loop."""
    service = service_of(request)
    service.sending(values)
    spool = await Spool.of_text(service.work, _pieces(request, name, values))
    return await spool.response(service.live, "text/html", 200, _HEADERS)


def _pieces(request: Request, name: str, values: dict[str, Any]) -> Iterator[str]:
    state = request.scope.get("state", {})
    # Templates pass it on as keywords, of which Jinja keeps some for itself.
    query = {name: value for name, value in request.query_params.items() if name.isalpha()}
    shared = {"token": state.get("token"), "csrf": state.get("csrf"), "query": query}
    shared["here"] = f"{request.url.path}?{request.url.query}"
    return _TEMPLATES.get_template(f"{name}.html").generate(shared | values)


def _as_text(value: object) -> object:
    if isinstance(value, str) and not isinstance(value, Markup):
        return formatting.safe(naming_files(value).replace("\r\n", "\n"))
    return "" if value is None else value


def _time(time: datetime, *, exact: bool = False) -> str:
    return f"{in_utc(time):%Y-%m-%d %H:%M:%S}" + (
        f".{time.microsecond // 1000:03}" if exact else ""
    )


_TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader(__package__ or "", "templates"),
    autoescape=True,
    finalize=_as_text,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.globals |= {
    "link": link,
    "Action": Action,
    "TERMINAL": TERMINAL,
    "MAX_PER_TASK": MAX_PER_TASK,
    "excerpt": excerpt,
    "read": read,
    "remarks_of": cards.remarks_of,
    "families": cards.families,
    "diff_rows": differences.rows,
    "by_attempt": by_attempt,
    "shown_steps": step_text.shown_steps,
    "steps_at_cancel": step_text.steps_at_cancel,
}
_TEMPLATES.filters |= {
    "act": lambda act: act_text(act.type, act.subject, act.facts),
    "actor": formatting.actor_text,
    "counted": formatting.count,
    "dumped": dump_in_steps,
    "event_blocks": event_blocks,
    "exact": exact,
    "json": indented,
    "label": state_label,
    "loss_cause": formatting.loss_cause,
    "markdown": rendered,
    "number": "{:,}".format,
    "role": formatting.role_of,
    "said": lambda message: formatting.parts_text(message.parts, " · ") if message else "",
    "seconds": lambda seconds: formatting.span(timedelta(seconds=seconds)),
    "shortened": shortened,
    "sign": formatting.state_sign,
    "span": formatting.span,
    "parsed_state": parse_state,
    "step_detail": step_text.step_detail,
    "step_label": step_text.step_label,
    "step_outcome": step_text.step_outcome,
    "step_sign": step_text.step_sign,
    "summary": lambda event: formatting.event_summary(event).replace("\n", " ↵ "),
    "time": _time,
    "verbatim": escape,
    "with_role": formatting.with_role,
}
