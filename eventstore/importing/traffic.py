"""All the A2A traffic in a file, in order. The file's content tells its format."""

import io
import re
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from itertools import count
from typing import BinaryIO, TextIO

from eventstore.errors import InvalidInputError
from eventstore.importing.envelopes import Finder, Whereabouts, canceled_by_url
from eventstore.importing.overlaps import Streams
from eventstore.importing.recordings import Body, Exchange, Output, recorded_in
from eventstore.importing.report import Loss, Report
from eventstore.importing.scan import MAX_FRAME_CHARACTERS, open_text, scan
from eventstore.importing.shapes import Item
from eventstore.model.document import Document

MAX_YAML_CHARACTERS = 32 * 1024 * 1024

_HEAD = 64 * 1024
_YAML_CASSETTE = re.compile(
    r"""(?:[ \t]*(?:[#%].*|---.*|["']?(?:version|recorded_with)["']?:.*)?\n)*+"""
    r"""(?:(?:--- )?\{\s*(?:version: \d+,\s*)?(?:http_)?interactions:"""
    r"""|[ \t]*["']?(?:http_)?interactions["']? *:[ \t]*(?:#.*)?(?:\[|\n(?:\s|#.*)*+[-\[]))"""
)
_JSON_RECORDING = re.compile(
    r'\s*\{\s*(?:"log"\s*:\s*\{\s*(?:"version"[^,]*,\s*)?"(?:creator|pages|entries)"'
    r'|"cells"\s*:\s*\[\s*\{\s*"(?:cell_type|attachments)"'
    r'|(?:"version"[^,]*,\s*)?"(?:http_)?interactions"\s*:\s*\[\s*\{\s*"request")'
)
_REST_PATH = re.compile(r"/(?:message|tasks/[^/]+)(?::|%3[Aa])(?:send|stream|cancel|subscribe)\b")
_TASKS_PATH = re.compile(r"/tasks(?:/[^/]+)?(?:\?|$)")
_ORIGIN = re.compile(r"(?:\w+://)?[^/]*")
_EMPTY_OBJECT = ("{}", b"{}")
_REQUESTS = ("request", "cancel", "call")


def items_in(file: BinaryIO, report: Report) -> Iterator[Item]:
    """`file` must be seekable."""
    recordings = _Recordings(report)
    with open_text(file, report.file) as text:
        head = text.read(_HEAD)
        if _YAML_CASSETTE.match(head):
            # Few commands need PyYAML, and all would wait for it.
            from eventstore.importing import cassette

            _rewind_within(MAX_YAML_CHARACTERS, text, f"{report.file}: a YAML cassette")
            yield from recordings.items(cassette.exchanges(text.read(), report.file))
            return
        if _JSON_RECORDING.match(head):
            what = f"{report.file}: a HAR file, a notebook or a JSON cassette"
            _rewind_within(MAX_FRAME_CHARACTERS, text, what)
        text.seek(0)
        finder = Finder(report)

        def in_object(found: Document, at: Whereabouts) -> Iterator[Item]:
            recorded = recorded_in(found)
            return finder.in_record(found, at) if recorded is None else recordings.items(recorded)

        yield from finder.in_text(scan(text, report.file), Whereabouts(""), in_object)


def _rewind_within(limit: int, text: TextIO, what: str) -> None:
    """Measured piece by piece, since gzip does not say how long the text is."""
    text.seek(0)
    length = 0
    while piece := text.read(_HEAD):
        if (length := length + len(piece)) > limit:
            raise InvalidInputError(
                f"{what} is read whole, and this one is longer than the limit of {limit:,} "
                "characters. Record less at a time, or split it."
            )
    text.seek(0)


class _Recordings:
    def __init__(self, report: Report) -> None:
        self._report = report
        self._numbers = count()
        self._agents: set[str] = set()
        """The origins that A2A requests went to."""
        self._streams = Streams(report)

    def items(self, recorded: Iterable[Exchange | Output]) -> Iterator[Item]:
        for one in recorded:
            if isinstance(one, Exchange):
                yield from self._exchange(one)
            else:
                at = Whereabouts(one.place, is_nested=True, is_foreign=True)
                yield from self._body(Finder(self._report), one.text, at)

    def _exchange(self, exchange: Exchange) -> Iterator[Item]:
        is_rest = exchange.method in ("GET", "POST") and bool(_REST_PATH.search(exchange.url))
        sent = self._sent(exchange, is_rest=is_rest)
        calls = [item.call for item in sent if item.kind in _REQUESTS]
        number = next(self._numbers)

        def paired(item: Item) -> Item:
            # Only a batch needs the JSON-RPC ids. People reuse them, and an error may have none.
            call = f"exchange {number} {item.call if len(calls) > 1 else ''}"
            return item._replace(call=call, is_paired=True, during=exchange.during)

        yield from map(paired, sent)

        is_a2a = is_rest or bool(calls)
        origin = _ORIGIN.findall(exchange.url)[0]
        if is_a2a:
            self._agents.add(origin)
        elif exchange.is_web_page:
            return
        is_poll = exchange.method == "GET" and bool(_TASKS_PATH.search(exchange.url))
        is_due = is_a2a or (is_poll and origin in self._agents)
        has_failed = exchange.status >= 300
        at = Whereabouts(
            f"{exchange.place}, response", is_nested=True, is_foreign=has_failed or not is_a2a
        )
        finder = Finder(self._report)
        answers = self._body(finder, exchange.response, at, is_due=is_due and not has_failed)
        yield from map(paired, self._streams.without_repeats(answers, exchange.during))
        if has_failed and is_due:
            if not finder.error_count:
                self._report.warn(Loss.ERROR, f"{at} (HTTP {exchange.status})")
            yield from (paired(at.item("error")._replace(call=call)) for call in calls)

    def _sent(self, exchange: Exchange, *, is_rest: bool) -> list[Item]:
        at = Whereabouts(f"{exchange.place}, request", is_nested=True, is_foreign=not is_rest)
        finder = Finder(self._report)
        task_id = finder.cancel_url_id = canceled_by_url(exchange.url) if is_rest else None
        is_due = is_rest and exchange.request not in ("", b"")
        sent = list(self._body(finder, exchange.request, at, is_due=is_due))
        if task_id is None:
            return sent
        given = [item.body["metadata"] for item in sent if item.kind == "cancel"]
        return [at.item("cancel", {"id": task_id, "metadata": given[0] if given else {}})]

    def _body(
        self, finder: Finder, body: Body, at: Whereabouts, *, is_due: bool = False
    ) -> Iterator[Item]:
        """`is_due` says that it should be A2A's JSON."""
        is_damaged = body is None
        warnings = self._report.warning_count
        try:
            with ExitStack() as stack:
                if isinstance(body, bytes):
                    text = stack.enter_context(open_text(io.BytesIO(body), at.place))
                else:
                    text = io.StringIO(body, newline=None)
                yield from finder.in_text(scan(text, at.place), at, finder.in_record)
        except InvalidInputError:
            is_damaged = True
        is_silent = not finder.record_count and warnings == self._report.warning_count
        if is_damaged and (is_due or finder.record_count):
            self._report.warn(Loss.UNDECODABLE, at.place)
        elif is_due and is_silent and (content := (body or "").strip()) not in _EMPTY_OBJECT:
            self._report.warn(Loss.UNDECODABLE if content else Loss.NO_BODY, at.place)
