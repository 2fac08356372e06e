"""Where files are kept outside Postgres: a folder in a bucket, or one on disk."""

from pathlib import Path

from eventstore.errors import InvalidInputError
from eventstore.log.bucket import Bucket
from eventstore.log.folder import Folder

Place = Bucket | Folder


def place_at(url: str) -> Place:
    """Its `url` is the form to store."""
    if "://" in url:
        return Bucket(url)
    if not url.strip() or not url.isprintable():
        raise InvalidInputError(f"{url[:100]!r} is neither a folder nor a bucket's URL.")
    return Folder(Path(url).expanduser().resolve())


class Places(dict[str, Place]):
    """By their stored URLs. Each bucket keeps its client, and its connections."""

    def __missing__(self, url: str) -> Place:
        return self.setdefault(url, Bucket(url) if "://" in url else Folder(Path(url)))
