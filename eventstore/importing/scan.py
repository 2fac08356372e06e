"""Finding the JSON objects in a capture, without holding the file in memory.

SSE framing is blanked out. What is left is objects among other text, and that is also what JSON
Lines, an array, pretty-printed objects and a log are.
"""

import gzip
import io
import json
import re
import sys
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import BinaryIO, NamedTuple, TextIO, cast

from eventstore.errors import InvalidInputError
from eventstore.importing.notations import may_hold_traffic
from eventstore.model.document import Document
from eventstore.model.saved_text import open_saved

MAX_FRAME_CHARACTERS = 256 * 1024 * 1024

_PIECE = 64 * 1024
_SSE_DATA = re.compile(r"[ \t\ufeff]*data: ?")
_SSE_OTHER = re.compile(r"(?:id|event|retry)?:")
_OPENING = re.compile(r'\{\s*(?:"|\Z)')
_PROTOCOL_KEY = re.compile(r'"(?:jsonrpc|result|kind|task|status|artifact|message|parts|id)\w*"')
_AS_VALUE = re.compile(_PROTOCOL_KEY.pattern + r": ?\[?\Z")
_PUNCTUATION = " \t\n[],\ufeff"
_DECODER = json.JSONDecoder()


class Other(NamedTuple):
    """Text that is no JSON object: a line, or a piece of one."""

    text: str
    is_line: bool = False
    """Whether it counts as a skipped line. A prefix before a frame does not."""
    is_broken: bool = False


class Ignored(NamedTuple):
    """An SSE comment, or a field other than data."""

    text: str


class Broken(NamedTuple):
    """What began as a frame. The text that it takes with it follows, as Other."""

    cause: str


Scanned = Iterator[tuple[int, Document | Other | Ignored | Broken]]


def scan(text: TextIO, name: str) -> Scanned:
    """Each thing in the text, and the line on which it begins."""
    return _Scanner(text, name).run()


@contextmanager
def open_text(file: BinaryIO, name: str) -> Iterator[TextIO]:
    """`file` must be seekable."""
    try:
        text = _as_text(file)
        try:
            yield text
        finally:
            # Or it would close the caller's file.
            if not text.closed:
                text.detach()
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise InvalidInputError(f"{name}: the gzip data is damaged: {error}.") from None
    except UnicodeError as error:
        raise InvalidInputError(f"{name}: the text is damaged: {error}.") from None


def _as_text(file: BinaryIO) -> io.TextIOWrapper:
    is_gzip = file.read(2) == b"\x1f\x8b"
    file.seek(0)
    source = gzip.GzipFile(fileobj=file, mode="rb") if is_gzip else file
    # A stray byte in a log line around the frames is no reason to refuse the file.
    return open_saved(cast(BinaryIO, source), "surrogateescape")


class _Scanner:
    def __init__(self, text: TextIO, name: str) -> None:
        self._text = text
        self._name = name
        self._buffer = ""
        self._at = 0
        self._line = 1
        self._starts_line = True
        self._in_sse_field = False
        self._last_counted_line = 0
        self._next_key = -1, -1
        self._lines_read = 0
        self._ignored: list[tuple[int, Ignored]] = []

    def run(self) -> Scanned:
        while self._at < len(self._buffer) or self._read_more():
            yield from self._ignored
            self._ignored.clear()
            opening = _OPENING.search(self._buffer, self._at)
            yield from self._pass_over(opening.start() if opening else len(self._buffer))
            if opening is not None:
                yield from self._decode()
        yield from self._ignored

    def _decode(self) -> Scanned:
        while True:
            try:
                found, end = _DECODER.raw_decode(self._buffer, self._at)
            except json.JSONDecodeError as error:
                # No token spans lines, so an error on the last line may just be the buffer's end.
                is_cut = "\n" not in self._buffer[error.pos :].rstrip()
                if is_cut and len(self._buffer) - self._at > MAX_FRAME_CHARACTERS:
                    raise InvalidInputError(
                        f"{self._name}, line {self._line}: a frame is longer than the limit "
                        f"of {MAX_FRAME_CHARACTERS:,} characters."
                    ) from None
                if is_cut and self._read_more():
                    continue
                yield from self._broken(f"broken JSON ({error.msg.removesuffix(' at')})", error.pos)
            except (RecursionError, ValueError):
                cause = "the JSON is nested too deeply, or has an endless number"
                yield from self._broken(cause, None)
            else:
                line = self._line
                if self._is_inside_frame(end):
                    yield from self._refuse("the beginning of this frame is missing", line)
                else:
                    self._advance(end)
                    self._last_counted_line = self._line
                    yield line, found
            return

    def _is_inside_frame(self, end: int) -> bool:
        """A file that was cut in a frame begins with its innards, which may look like frames."""
        return self._buffer.startswith((",", "}", "]"), end) and bool(
            _AS_VALUE.search(self._buffer, max(self._at - 32, 0), self._at)
        )

    def _broken(self, cause: str, position: int | None) -> Scanned:
        buffer, start = self._buffer, self._at
        line_start = buffer.rfind("\n", 0, start) + 1
        line_end = buffer.find("\n", start) % (len(buffer) + 1)
        stands_alone = not buffer[line_start:start].strip(_PUNCTUATION)
        if not stands_alone and not self._has_protocol_key(max(line_end, position or 0)):
            # Only a log line that happens to have a brace.
            yield from self._pass_over(start + 1)
            return
        is_pretty = not buffer[start + 1 : line_end].strip()
        below = buffer.count("\n", start, position) if is_pretty and position else 0
        yield from self._refuse(cause, self._line + below)

    def _has_protocol_key(self, end: int) -> bool:
        """Where the next one is, is remembered: a minified script has a brace every few bytes."""
        if self._next_key[0] < self._at:
            found = _PROTOCOL_KEY.search(self._buffer, self._at)
            self._next_key = found.span() if found else (sys.maxsize, sys.maxsize)
        return self._next_key[1] <= end

    def _refuse(self, cause: str, line: int) -> Scanned:
        yield line, Broken(cause)
        # What is indented further is inside the broken frame, and must not pass for frames.
        before = self._buffer[self._buffer.rfind("\n", 0, self._at) + 1 : self._at]
        indent = len(before) - len(before.lstrip())
        resumption = re.compile(rf"\n(?=[ \t]{{0,{indent}}}\S)")
        while not (found := resumption.search(self._buffer, self._at)):
            yield from self._take(max(self._at, self._buffer.rfind("\n")))
            if not self._read_more():
                break
        yield from self._take(found.end() if found else len(self._buffer))

    def _take(self, end: int) -> Scanned:
        for number, text in enumerate(self._buffer[self._at : end].split("\n"), start=self._line):
            if text:
                yield number, Other(text, is_broken=True)
        self._advance(end)

    def _pass_over(self, end: int) -> Scanned:
        lines = self._buffer[self._at : end].split("\n")
        prefix = self._line + len(lines) - 1 if end < len(self._buffer) else None
        for number, text in enumerate(lines, start=self._line):
            has_words = bool(text.strip(_PUNCTUATION + "}"))
            is_line = has_words and number != prefix and number > self._last_counted_line
            if is_line:
                self._last_counted_line = number
            if text:
                yield number, Other(text, is_line)
        self._advance(end)

    def _advance(self, end: int) -> None:
        self._line += self._buffer.count("\n", self._at, end)
        self._at = end

    def _read_more(self) -> bool:
        """At least as much again as is held, so that a long frame is not parsed over and over."""
        line_start = self._buffer.rfind("\n", 0, self._at) + 1
        keep_from = line_start if self._at - line_start < 1024 else self._at
        pieces = [self._buffer[keep_from:]]
        wanted = max(_PIECE, len(pieces[0]))
        while wanted > 0 and (piece := self._text.readline(_PIECE)):
            wanted -= len(piece)
            pieces.append(self._without_sse(piece))
        if len(pieces) == 1:
            return False
        self._buffer, self._at = "".join(pieces), self._at - keep_from
        self._next_key = -1, -1
        return True

    def _without_sse(self, piece: str) -> str:
        starts_line, self._starts_line = self._starts_line, piece.endswith("\n")
        if starts_line:
            self._lines_read += 1
            self._in_sse_field = bool(_SSE_OTHER.match(piece))
            if data := _SSE_DATA.match(piece):
                return piece[data.end() :]
        if not self._in_sse_field:
            return piece
        if starts_line and may_hold_traffic(piece):
            self._ignored.append((self._lines_read, Ignored(piece)))
        return "\n" * self._starts_line
