"""Finding the JSON objects in a capture, without holding the file in memory.

SSE framing is blanked out. What is left is objects among other text, and that is also what JSON
Lines, an array, pretty-printed objects and a log are.
"""

import gzip
import io
import json
import re
import zlib
from collections.abc import Iterator
from typing import BinaryIO, TextIO

from eventstore.errors import InvalidInputError
from eventstore.importing.report import Report
from eventstore.model.document import Document

MAX_FRAME_CHARACTERS = 256 * 1024 * 1024

_PIECE = 64 * 1024
_SSE_DATA = re.compile(r"[ \t\ufeff]*data: ?")
_SSE_OTHER = re.compile(r"(?:id|event|retry)?:")
_OPENING = re.compile(r'\{\s*(?:"|\Z)')
_PROTOCOL_KEY = re.compile(r'"(?:jsonrpc|result|kind|task|status|artifact|message|parts|id)\w*"')
_AS_VALUE = re.compile(_PROTOCOL_KEY.pattern + r": ?\[?\Z")
_PUNCTUATION = " \t\n[],\ufeff"
_DECODER = json.JSONDecoder()


def scan(file: BinaryIO, report: Report) -> Iterator[tuple[int, Document]]:
    """Each object, and the line on which it begins. `file` must be seekable."""
    try:
        text = _as_text(file)
        try:
            yield from _Scanner(text, report).objects()
        finally:
            # Or it would close the caller's file.
            if not text.closed:
                text.detach()
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise InvalidInputError(f"{report.file}: the gzip data is damaged: {error}.") from None
    except UnicodeError as error:
        raise InvalidInputError(f"{report.file}: the text is damaged: {error}.") from None


def _as_text(file: BinaryIO) -> io.TextIOWrapper:
    is_gzip = file.read(2) == b"\x1f\x8b"
    file.seek(0)
    source = gzip.GzipFile(fileobj=file, mode="rb") if is_gzip else file
    encoding = json.detect_encoding(source.read(4))
    source.seek(0)
    # A stray byte in a log line around the frames is no reason to refuse the file.
    errors = "surrogateescape" if encoding.startswith("utf-8") else "strict"
    return io.TextIOWrapper(source, encoding, errors)


class _Scanner:
    def __init__(self, text: TextIO, report: Report) -> None:
        self._text = text
        self._report = report
        self._buffer = ""
        self._at = 0
        self._line = 1
        self._starts_line = True
        self._in_sse_field = False
        self._last_counted_line = 0

    def objects(self) -> Iterator[tuple[int, Document]]:
        while self._at < len(self._buffer) or self._read_more():
            opening = _OPENING.search(self._buffer, self._at)
            self._pass_over(opening.start() if opening else len(self._buffer))
            if opening is None:
                continue
            line = self._line
            if (found := self._decode()) is not None:
                self._last_counted_line = self._line
                yield line, found

    def _decode(self) -> Document | None:
        while True:
            try:
                found, end = _DECODER.raw_decode(self._buffer, self._at)
            except json.JSONDecodeError as error:
                # No token spans lines, so an error on the last line may just be the buffer's end.
                is_cut = "\n" not in self._buffer[error.pos :].rstrip()
                if is_cut and len(self._buffer) - self._at > MAX_FRAME_CHARACTERS:
                    raise InvalidInputError(
                        f"{self._report.file}, line {self._line}: a frame is longer than the limit "
                        f"of {MAX_FRAME_CHARACTERS:,} characters."
                    ) from None
                if is_cut and self._read_more():
                    continue
                self._broken(f"broken JSON ({error.msg.removesuffix(' at')})", error.pos)
            except (RecursionError, ValueError):
                self._broken("the JSON is nested too deeply, or has an endless number", None)
            else:
                if not self._is_inside_frame(end):
                    self._advance(end)
                    return dict(found)
                self._refuse("the beginning of this frame is missing", self._line)
            return None

    def _is_inside_frame(self, end: int) -> bool:
        """A file that was cut in a frame begins with its innards, which may look like frames."""
        return self._buffer.startswith((",", "}", "]"), end) and bool(
            _AS_VALUE.search(self._buffer, max(self._at - 32, 0), self._at)
        )

    def _broken(self, cause: str, position: int | None) -> None:
        buffer, start = self._buffer, self._at
        line_start = buffer.rfind("\n", 0, start) + 1
        line_end = buffer.find("\n", start) % (len(buffer) + 1)
        stands_alone = not buffer[line_start:start].strip(_PUNCTUATION)
        if not stands_alone and not _PROTOCOL_KEY.search(
            buffer, start, max(line_end, position or 0)
        ):
            # Only a log line that happens to have a brace.
            self._pass_over(start + 1)
            return
        is_pretty = not buffer[start + 1 : line_end].strip()
        below = buffer.count("\n", start, position) if is_pretty and position else 0
        self._refuse(cause, self._line + below)

    def _refuse(self, cause: str, line: int) -> None:
        self._report.reject(line, cause)
        # What is indented further is inside the broken frame, and must not pass for frames.
        before = self._buffer[self._buffer.rfind("\n", 0, self._at) + 1 : self._at]
        indent = len(before) - len(before.lstrip())
        resumption = re.compile(rf"\n(?=[ \t]{{0,{indent}}}\S)")
        while not (found := resumption.search(self._buffer, self._at)):
            self._advance(max(self._at, self._buffer.rfind("\n")))
            if not self._read_more():
                break
        self._advance(found.end() if found else len(self._buffer))

    def _pass_over(self, end: int) -> None:
        """Count the lines of other text. A prefix before a frame is not one."""
        lines = self._buffer[self._at : end].split("\n")
        is_prefix = end < len(self._buffer)
        for number, text in enumerate(lines[:-1] if is_prefix else lines, start=self._line):
            if text.strip(_PUNCTUATION + "}") and number > self._last_counted_line:
                self._last_counted_line = number
                self._report.skipped["other line"] += 1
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
        return True

    def _without_sse(self, piece: str) -> str:
        starts_line, self._starts_line = self._starts_line, piece.endswith("\n")
        if starts_line:
            self._in_sse_field = bool(_SSE_OTHER.match(piece))
            if data := _SSE_DATA.match(piece):
                return piece[data.end() :]
        return "\n" * self._starts_line if self._in_sse_field else piece
