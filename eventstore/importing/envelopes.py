"""Finding frames and requests: bare, in JSON-RPC, in a page of tasks, or anywhere in a log record.

What looks like A2A traffic and cannot be read gets a warning here.
"""

import io
import json
import re
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from itertools import chain
from typing import Any, NamedTuple
from urllib.parse import unquote

from eventstore.importing import shapes
from eventstore.importing.notations import (
    METHOD,
    Printout,
    is_prose,
    may_hold_traffic,
    notation_of,
    without_margin,
)
from eventstore.importing.report import Loss, Report
from eventstore.importing.scan import Broken, Ignored, Scanned, scan
from eventstore.importing.shapes import WRAPPERS, Item, bare_kind, fields
from eventstore.model.document import Document, canonical

MAX_NESTING = 50

_CANCEL_PATH = re.compile(r"""/tasks/([^/\s"'?]{1,1000})(?::|%3[Aa])cancel\b""")
_REQUEST_LINE = re.compile(r"""\b(?:GET|POST) ["']?(?:/|http)""")
_ERROR_STATUS = re.compile(r'HTTP/[\d.]+"? [45]\d\d\b')
_FRAME_CONTENT = ("status", "artifact", "artifacts", "history", "parts", "metadata")
_BYTES = re.compile(r"\bb'[^']*\Z")
_BACKSLASHES_ARE_CONTENT = (
    "Backslashes in a frame that is printed as Python's bytes are its own, though printing doubles "
    "them. Decode the bytes before you print them"
)
_CARD_CONTENT = ("skills", "capabilities", "description")
_RPC_KEYS = ["jsonrpc", "id", "result"]
_PRINTED = (Loss.PYTHON, Loss.PROTOBUF)
_STRING_OF_STRINGS = re.compile(r'[\s\[]*"')
_STATUS_KEYS = ("status", "status_code", "statusCode")
_URL_KEY = re.compile(r"ur[il]|path|target", re.I)
_LAST = 2
_PATH_CHARACTERS = 60


class Whereabouts(NamedTuple):
    """Where a value is, and what surrounds it."""

    place: str
    path: str = ""
    depth: int = 0
    call: str | None = None
    in_rpc: bool = False
    is_nested: bool = False
    is_foreign: bool = False
    """Whether it may be any system's, so that only an unmistakable frame counts."""

    def __str__(self) -> str:
        return f"{self.place} ({self.path.lstrip('.')})" if self.path else self.place

    def inside(self, step: str) -> "Whereabouts":
        path = (self.path + step)[:_PATH_CHARACTERS]
        return Whereabouts(self.place, path, self.depth + 1, self.call, self.in_rpc, True, True)

    def item(self, kind: str, body: Any = None) -> Item:
        return Item(kind, body, str(self), self.call, self.is_nested)


def canceled_by_url(text: str) -> str | None:
    """The task's id, if the text has the path of a REST cancel."""
    found = _CANCEL_PATH.search(text) if "cancel" in text else None
    return unquote(found[1]) if found else None


class Finder:
    def __init__(self, report: Report) -> None:
        self._report = report
        self.cancel_url_id: str | None = None
        """The task that a REST cancel's URL named, until the request's body comes."""
        self._has_seen_cancel = False
        self.record_count = 0
        self.error_count = 0

    def in_text(
        self,
        scanned: Scanned,
        at: Whereabouts,
        in_object: Callable[[Document, Whereabouts], Iterator[Item]],
    ) -> Iterator[Item]:
        """Lines are numbered, unless the text is a string in a record."""

        def on(line: int) -> Whereabouts:
            place = f"{at.place}, line {line}" if at.place else f"line {line}"
            return at if at.path else at._replace(place=place)

        printout, is_rejected, line_of_bytes = Printout(0), False, 0
        for line, found in scanned:
            if isinstance(found, dict):
                if line == line_of_bytes and "\\\\" in canonical(found):
                    self._report.assumed[_BACKSLASHES_ARE_CONTENT] += 1
                yield from in_object(found, on(line))
            elif isinstance(found, Broken):
                # Logs cut long strings short, and a repr may quote any JSON. Those get a warning.
                is_quoted = printout.continues_with(line, "") and printout.notation() in _PRINTED
                if is_rejected := not (at.is_nested or is_quoted):
                    self._report.reject(str(on(line)), found.cause)
            elif isinstance(found, Ignored):
                loss = notation_of(found.text)
                self._warn(Loss.SSE_FIELD if loss is Loss.FRAGMENT else loss, on(line))
            elif not (found.is_broken and is_rejected):
                text = without_margin(found.text)
                if "b'" in text and _BYTES.search(text):
                    line_of_bytes = line
                if not printout.is_blank or not is_prose(text):
                    if not printout.continues_with(line, text):
                        self._warn(printout.notation(), on(printout.line))
                        printout = Printout(line)
                    printout.add(line, text)
                if found.is_line and not at.path:
                    self._report.skipped["other line"] += 1
                for kind in self._http_line(found.text):
                    yield on(line).item(kind)
        self._warn(printout.notation(), on(printout.line))

    def in_record(self, record: Document, at: Whereabouts) -> Iterator[Item]:
        self.record_count += 1
        skipped, is_other = self._report.skipped.total(), True
        for item in self._in_object(record, at):
            is_other &= item.body is None
            yield item
        if is_other and skipped == self._report.skipped.total():
            self._report.skipped["other JSON object"] += 1

    def _http_line(self, text: str) -> Iterator[str]:
        """In a transcript of HTTP, the lines around the bodies tell what a REST call was."""
        task_id = canceled_by_url(text)
        if not (task_id or self.cancel_url_id or self._has_seen_cancel):
            return
        if _ERROR_STATUS.search(text):
            if task_id or text.lstrip("< ").startswith("HTTP/"):
                yield "refusal"
        elif task_id or _REQUEST_LINE.search(text):
            self.cancel_url_id = task_id
            yield "request line"

    def _in_value(self, value: Any, at: Whereabouts) -> Iterator[Item]:
        if at.depth > MAX_NESTING:
            self._warn(Loss.TOO_DEEP, at)
        elif isinstance(value, dict):
            yield from self._in_object(value, at)
        elif isinstance(value, list):
            for index, element in enumerate(value):
                if _is_promising(element):
                    yield from self._in_value(element, at.inside(f"[{index}]"))
        elif isinstance(value, str):
            decoded = None
            if _STRING_OF_STRINGS.match(value):
                with suppress(ValueError, RecursionError):
                    decoded = json.loads(value)
            if decoded is None:
                scanned = scan(io.StringIO(value, newline=None), self._report.file)
                yield from self.in_text(scanned, at, self._in_object)
            else:
                yield from self._in_value(decoded, at.inside(""))

    def _in_members(
        self, found: Document, at: Whereabouts, without: Collection[str] = ()
    ) -> Iterator[Item]:
        keys = [key for key in found if key not in without and _is_promising(found[key])]
        for key in sorted(keys, key=_order_in_an_exchange):
            yield from self._in_value(found[key], at.inside(f".{key}"))
        if any(isinstance(found[key], str) and canceled_by_url(found[key]) for key in keys):
            holders = (found, fields(found.get("response")))
            statuses = [holder.get(key) for holder in holders for key in _STATUS_KEYS]
            if any(type(status) is int and status >= 400 for status in statuses):
                yield at.item("refusal")

    def _in_object(self, value: Document, at: Whereabouts) -> Iterator[Item]:
        found = fields(value)
        is_rpc = "jsonrpc" in found
        if is_rpc or "result" in found or "method" in found:
            call = canonical(found["id"]) if "id" in found else None
            at = at._replace(call=call, in_rpc=at.in_rpc or is_rpc)
        kind = bare_kind(found)
        if shapes.is_page(found, is_foreign=at.is_foreign):
            listed, in_page = shapes.oldest_first(found["tasks"]), at._replace(call=None)
            tasks = (self._in_object({"task": task}, in_page) for task in listed)
            yield from self._with_siblings(chain.from_iterable(tasks), found, ["tasks"], at)
        elif "error" in found and "result" not in found and not kind:
            yield from self._error(found, at)
        elif "method" in found and isinstance(found.get("params", {}), dict):
            yield from self._call(found, at)
        elif "result" in found and not kind:
            is_object = isinstance(found["result"], dict)
            inner = at._replace(depth=at.depth + 1) if is_object else at.inside(".result")
            items = self._in_value(found["result"], inner)
            own = _RPC_KEYS if is_rpc else ["result"]
            yield from self._with_siblings(items, found, own, at)
        elif "skills" in found or ("capabilities" in found and "name" in found):
            self._report.skipped["agent card"] += 1
            yield from self._in_members(found, at, without=_CARD_CONTENT)
        elif kind and _is_credible(kind, found, at):
            yield from self._frame(kind, value, at)
        else:
            yield from self._unlabelled(found, at)

    def _error(self, found: Document, at: Whereabouts) -> Iterator[Item]:
        code = fields(found["error"]).get("code")
        is_rpc, is_number = "jsonrpc" in found, type(code) is int
        if is_rpc or (is_number and not at.is_foreign):
            self.error_count += 1
            self._report.warn(Loss.ERROR, f"{at} (code {code})" if is_number else str(at))
        has_code = isinstance(found["error"], dict) and "code" in found["error"]
        if is_number or (has_code and not at.is_foreign):
            yield at.item("error")
        elif is_rpc:
            yield at.item("refusal")
        yield from self._in_members(found, at, without=["error"] if is_rpc or is_number else [])

    def _call(self, found: Document, at: Whereabouts) -> Iterator[Item]:
        params, method = fields(found.get("params")), str(found["method"])
        is_a2a = bool(METHOD.fullmatch(method))
        message = params.get("message", params.get("request"))
        is_plain = not at.is_foreign or is_a2a
        if isinstance(message, dict) and (
            is_plain or shapes.is_unmistakable("message", fields(message), in_rpc=True)
        ):
            yield at.item("request", params)
        elif is_a2a and "params" in found and "cancel" in method.lower():
            self._has_seen_cancel = True
            yield at.item("cancel", shapes.cancel_of(params))
        elif is_a2a and "params" in found and "send" in method.lower():
            self._warn(Loss.MISFIT, at)
        elif is_a2a and ("params" in found or "jsonrpc" in found):
            self._report.skipped["request without a message"] += 1
            yield at.item("call")
        else:
            # A log record, with HTTP's method or its own.
            yield from self._in_members(found, at._replace(call=None))
            return
        yield from self._in_members(found, at, without=["params"])

    def _frame(self, kind: str, body: Any, at: Whereabouts) -> Iterator[Item]:
        self.cancel_url_id = None
        found, further = fields(body), []
        if not shapes.has_substance(kind, found):
            # A log record may have a frame's name as a label or a key, and the frame further in.
            rest = {key: found[key] for key in found if key not in ("kind", *_FRAME_CONTENT)}
            further = [item for item in self._in_object(rest, at.inside("")) if item.body]
        yield from further or [at.item(kind, body)]

    def _unlabelled(self, found: Document, at: Whereabouts) -> Iterator[Item]:
        wrapper = next((key for key in WRAPPERS if isinstance(found.get(key), dict)), "")
        kind, inner = WRAPPERS.get(wrapper), fields(found.get(wrapper))
        is_wrapped = kind != "message" or shapes.is_message(inner)
        if not (kind and is_wrapped and _is_credible(kind, inner, at)):
            return self._other(found, at)
        if kind == "message" and found.keys() & {"configuration", "id", "sessionId", "request"}:
            items = iter([at.item("request", found)])
        else:
            items = self._frame(kind, found[wrapper], at)
        return self._with_siblings(items, found, [wrapper, "configuration", "metadata"], at)

    def _with_siblings(
        self, items: Iterator[Item], found: Document, own: list[str], at: Whereabouts
    ) -> Iterator[Item]:
        """A record that has an answer under one key may have its request under another."""
        if found.keys() <= set(own):
            yield from items
            return
        later = [key for key in found if _order_in_an_exchange(key) == _LAST]
        yield from self._in_members({k: found[k] for k in found if k not in later}, at, own)
        yield from items
        yield from self._in_members({key: found[key] for key in later}, at, own)

    def _other(self, found: Document, at: Whereabouts) -> Iterator[Item]:
        """An object that is no frame."""
        if shapes.is_cancel_body(found, follows_url=bool(self.cancel_url_id)):
            cancel = shapes.cancel_of(found)
            has_cause = cancel["metadata"].keys() & {"reason", "supersededBy"}
            if self.cancel_url_id or (has_cause and (cancel["id"] or not at.is_foreign)):
                cancel["id"] = cancel["id"] or self.cancel_url_id or ""
                self.cancel_url_id, self._has_seen_cancel = None, True
                yield at.item("cancel", cancel)
                return
        if shapes.is_chat_turn(found):
            # What a person pasted, or a tool gave back, was said to the model and not to an agent.
            quoted = Finder(report := Report(self._report.file))._in_members(found, at)
            if [item for item in quoted if item.body] or report.warnings:
                self._warn(Loss.QUOTED, at)
        elif shapes.is_misfit(found):
            self._warn(Loss.MISFIT, at)
            yield from self._in_members(found, at, without=[*_FRAME_CONTENT, "message"])
        else:
            yield from self._in_members(found, at)

    def _warn(self, loss: Loss | None, at: Whereabouts) -> None:
        if loss:
            self._report.warn(loss, str(at))


def _is_credible(kind: str, found: Document, at: Whereabouts) -> bool:
    return not at.is_foreign or shapes.is_unmistakable(kind, found, in_rpc=at.in_rpc)


def _is_promising(value: Any) -> bool:
    if isinstance(value, str):
        return may_hold_traffic(value) or bool(canceled_by_url(value))
    return isinstance(value, dict | list) and bool(value)


def _order_in_an_exchange(key: str) -> int:
    """Loggers sort their keys, and a record may have both a request and its answer."""
    return 0 if _URL_KEY.search(key) else 1 if "req" in key.lower() else _LAST
