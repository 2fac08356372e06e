"""Measuring a JSON body as it arrives, without parsing it."""

import re
from array import array
from itertools import accumulate

from eventstore.model.attachments import SMALLEST_TEXT

# Shorter than a large file, so that each of those is a string that is open at a chunk's end.
_CHUNK_BYTES = 64 * 1024
_TAIL_BYTES = 256
_BEFORE_FILE = re.compile(rb'"raw"\s*:\s*$')
_UNSET_FIELD = re.compile(rb'"(?:text|raw|url|data|metadata|filename|media_?[tT]ype)"\s*:\s*null')
# A part's null fields are not stored. A table's are, and look the same from here.
_MOST_UNSET_BYTES = 8 * 1024 * 1024
_AS_DEPTHS = bytes.maketrans(b"[{]},", b"\x01\x01\xff\xff\x00")
_NO_DEPTH = bytes(set(range(256)) - set(b"[{]},"))


class BodyScan:
    """A body is one frame, or an array of them. Sizes are the least that would be stored.

    So they leave out spaces, escapes, large files, and digits that may not count.
    """

    def __init__(self) -> None:
        self.size = 0
        self.frame_size = 0
        """That of the frame which is arriving, without fields that may be a part's unset ones."""
        self._unset_bytes = 0
        self.may_be_snapshot = False
        """Whether that frame may be a Task."""
        self.values = 0
        self.files: list[range] = []
        """Where the long strings under a key `raw` are."""
        self._frame_marks = 0
        self._is_array: bool | None = None
        self._depth = 0
        self._offset = 0
        self._tail = self._held = b""
        self._string_start: int | None = None
        self._is_file = False

    @property
    def frames(self) -> int:
        return self._frame_marks // 2

    def add(self, more: bytes) -> None:
        for start in range(0, len(more), _CHUNK_BYTES):
            chunk = (self._held + more[start : start + _CHUNK_BYTES]).replace(b"\\\\", b"__")
            # An escape's second half is in the next chunk.
            self._held = b"\\" if chunk.endswith(b"\\") else b""
            self._add(chunk.removesuffix(b"\\").replace(b'\\"', b"__"))

    def _add(self, chunk: bytes) -> None:
        was_in_string = self._string_start is not None
        pieces = chunk.split(b'"')
        structure = b"".join(pieces[was_in_string::2]).translate(None, b" \t\r\n0")
        in_strings = len(chunk) - sum(map(len, pieces[was_in_string::2]))
        digits = len(structure) - len(structure.translate(None, b"123456789"))
        size = in_strings - self._file_bytes(chunk, pieces) + len(structure) - digits // 2
        size -= 5 * chunk.count(b"\\u") + chunk.count(b"\\/")
        self.size += max(size, 0)
        if b"null" in structure and self._unset_bytes < _MOST_UNSET_BYTES:
            unset = sum(len(field) + 1 for field in _UNSET_FIELD.findall(chunk))
            size, self._unset_bytes = size - unset, self._unset_bytes + unset
        self.frame_size += max(size, 0)
        self.values += sum(map(structure.count, (b",", b"[", b"{")))
        if self._has_new_frame(structure):
            self.frame_size, self._unset_bytes, self.may_be_snapshot = 0, 0, False
        self.may_be_snapshot |= b'"task"' in self._tail + chunk
        self._tail = (self._tail + chunk)[-_TAIL_BYTES:]
        self._offset += len(chunk)

    def _file_bytes(self, chunk: bytes, pieces: list[bytes]) -> int:
        """Follow the strings that cross the chunk's ends."""
        start, count = self._string_start, len(pieces[0]) if self._is_file else 0
        if len(pieces) == 1:
            return count
        end = self._offset + len(pieces[0])
        if start is not None and self._is_file and end - start >= SMALLEST_TEXT:
            self.files.append(range(start, end))
        self._string_start, self._is_file = None, False
        if len(pieces) % 2 == (start is not None):
            opening = len(chunk) - len(pieces[-1])
            self._string_start = self._offset + opening
            before = (self._tail + chunk[: opening - 1])[-_TAIL_BYTES:]
            self._is_file = bool(_BEFORE_FILE.search(before))
        return count + (len(pieces[-1]) if self._is_file else 0)

    def _has_new_frame(self, structure: bytes) -> bool:
        if self._is_array is None and structure:
            self._is_array = structure.startswith(b"[")
        if not self._is_array:
            return False
        steps = array("b", structure.translate(_AS_DEPTHS, _NO_DEPTH))
        depths = list(accumulate(steps, initial=self._depth))
        self._depth = depths[-1]
        # A frame's closing bracket and the comma after it are the only ones at this depth.
        marks = depths[1:].count(1)
        self._frame_marks += marks
        return marks > 0
