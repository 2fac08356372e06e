"""Where files are kept outside Postgres: a folder in a bucket, or one on disk."""

import re
from pathlib import Path

from eventstore.errors import InvalidInputError
from eventstore.log.bucket import Bucket
from eventstore.log.folder import Folder

Place = Bucket | Folder


def place_at(url: str) -> Place:
    """Its `url` is the form to store."""
    if "://" in url:
        return Bucket(url)
    # A URL that lacks a slash would otherwise be a folder on this machine.
    if not url.strip() or not url.isprintable() or re.match(r"(?i)[a-z][a-z0-9]+:", url):
        raise InvalidInputError(f"{url[:100]!r} is neither a folder nor a bucket's URL.")
    try:
        path = Path(url).expanduser().resolve()
        if path.exists() and not path.is_dir():
            raise InvalidInputError(f"{path} is a file, and not a folder.")
    except (OSError, RuntimeError) as error:
        raise InvalidInputError(f"{url[:100]!r} cannot be used as a folder: {error}") from None
    return Folder(path)


class Places(dict[str, Place]):
    """By their stored URLs. Each bucket keeps its client, and its connections."""

    def __missing__(self, url: str) -> Place:
        return self.setdefault(url, Bucket(url) if "://" in url else Folder(Path(url)))
