"""Users' files as text. This is the one place that decodes them."""

import io
import json
from typing import IO


def open_saved(file: IO[bytes], errors: str = "strict") -> io.TextIOWrapper:
    """UTF-8, or UTF-16 as PowerShell and Notepad save it, with or without a byte order mark."""
    encoding = json.detect_encoding(file.read(4))
    file.seek(0)
    return io.TextIOWrapper(file, encoding, errors)


def saved_text(content: bytes, errors: str = "strict") -> str:
    return open_saved(io.BytesIO(content), errors).read()
