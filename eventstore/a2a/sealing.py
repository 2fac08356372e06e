"""Secrets that the database has to keep: encrypted, if there is a key."""

import base64
from collections.abc import Sequence

from cryptography.fernet import Fernet, InvalidToken, MultiFernet

from eventstore.errors import InvalidInputError
from eventstore.settings import Settings

Keys = str | bytes | Sequence[str | bytes]

_PLAIN = "plain:"


class Sealing:
    def __init__(self, keys: Keys | None = None) -> None:
        """Of several keys, the first encrypts. The default is `EVENTSTORE_WEBHOOK_KEY`."""
        if keys is None and (named := Settings().webhook_key):
            keys = [key.strip() for key in named.split(",")]
        listed = [keys] if isinstance(keys, str | bytes) else keys
        try:
            self._cipher = None if listed is None else MultiFernet(map(Fernet, listed))
        except (ValueError, TypeError):
            raise InvalidInputError(
                "An encryption_key, or EVENTSTORE_WEBHOOK_KEY, is 32 bytes in URL-safe base64, as "
                "Fernet.generate_key() gives."
            ) from None

    def seal(self, plain: bytes) -> str:
        if self._cipher:
            return self._cipher.encrypt(plain).decode()
        return _PLAIN + base64.b64encode(plain).decode()

    def unseal(self, sealed: str) -> bytes | None:
        """None if it was encrypted with another key."""
        if sealed.startswith(_PLAIN):
            return base64.b64decode(sealed.removeprefix(_PLAIN))
        try:
            return self._cipher.decrypt(sealed) if self._cipher else None
        except InvalidToken:
            return None
