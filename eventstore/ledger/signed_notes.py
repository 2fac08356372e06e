"""C2SP's signed notes with Ed25519, and its checkpoints, cosignatures and proofs. Pure: no I/O."""

import base64
import hashlib
import re
from dataclasses import dataclass, replace
from datetime import UTC, datetime

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey

from eventstore.errors import InvalidInputError
from eventstore.model.saved_text import saved_text

MAX_NOTE_BYTES = 1024 * 1024

_ED25519 = b"\1"
_COSIGNATURE = b"\4"
_COSIGNATURE_BYTES = 4 + 8 + 64
_LAST_SECOND = int(datetime(9999, 1, 1, tzinfo=UTC).timestamp())
_NAME = r"[^\s+\x00-\x1f\x7f\ud800-\udfff]+"
_BASE64 = r"[A-Za-z0-9+/]+={0,2}"
HASH = r"[A-Za-z0-9+/]{43}="
NUMBER = r"0|[1-9][0-9]{0,17}"
_KEY = rf"({_NAME})\+([0-9a-f]{{8}})\+([A-Za-z0-9+/]{{44}})"
_PRIVATE = "PRIVATE+KEY+"
_PROOF = "c2sp.org/tlog-proof@v1"


@dataclass(frozen=True)
class VerifierKey:
    name: str
    public: bytes
    algorithm: bytes = _ED25519

    @classmethod
    def parse(cls, text: str) -> "VerifierKey":
        if text.strip().startswith(_PRIVATE):
            raise InvalidInputError("That is a private key. Give the one that `keygen` printed.")
        if match := re.fullmatch(_KEY, text.strip()):
            material = base64.b64decode(match[3])
            key = cls(match[1], material[1:], material[:1])
            if key.algorithm in (_ED25519, _COSIGNATURE) and key.id.hex() == match[2]:
                return key
        raise InvalidInputError(
            "The public key is not an Ed25519 verifier key (name+id+key), or has a typing mistake."
        )

    @property
    def id(self) -> bytes:
        return hashlib.sha256(f"{self.name}\n".encode() + self.algorithm + self.public).digest()[:4]

    def __str__(self) -> str:
        return f"{self.name}+{self.id.hex()}+{encode(self.algorithm + self.public)}"

    @property
    def is_cosigner(self) -> bool:
        return self.algorithm == _COSIGNATURE

    @property
    def cosigner(self) -> "VerifierKey":
        """The same key, as it is known when it makes timestamped cosignatures."""
        return replace(self, algorithm=_COSIGNATURE)

    def has_signed(self, note: str) -> bool:
        """Signatures by other keys, such as witnesses', are passed over."""
        text, ours = self._signatures(note)
        return bool(ours) and all(self._is_valid(signature, text) for signature in ours)

    def cosigned_at(self, note: str) -> datetime | None:
        text, ours = self.cosigner._signatures(note)
        for signature in ours:
            seconds = int.from_bytes(signature[:8])
            if self._is_valid(signature[8:], _cosigned(text, seconds)):
                return _instant(seconds)
        return None

    def _signatures(self, note: str) -> tuple[str, list[bytes]]:
        text, signatures = split_note(note)
        return text, [s[4:] for name, s in signatures if name == self.name and s[:4] == self.id]

    def _is_valid(self, signature: bytes, text: str) -> bool:
        try:
            Ed25519PublicKey.from_public_bytes(self.public).verify(signature, text.encode())
        except InvalidSignature:
            return False
        return True


class SigningKey:
    def __init__(self, name: str, private: Ed25519PrivateKey) -> None:
        if not re.fullmatch(_NAME, name) or len(name) > 255:
            raise InvalidInputError("A key's name has 1 to 255 characters, and no space or plus.")
        self._private = private
        self.verifier = VerifierKey(name, private.public_key().public_bytes_raw())

    @classmethod
    def generate(cls, name: str) -> "SigningKey":
        return cls(name, Ed25519PrivateKey.generate())

    @classmethod
    def parse(cls, text: str) -> "SigningKey":
        if match := re.fullmatch(re.escape(_PRIVATE) + _KEY, text.strip()):
            key = cls(
                match[1], Ed25519PrivateKey.from_private_bytes(base64.b64decode(match[3])[1:])
            )
            if key.verifier.id.hex() == match[2]:
                return key
        raise InvalidInputError("it is not a private key that `eventstore keygen` made")

    def secret_text(self) -> str:
        material = encode(_ED25519 + self._private.private_bytes_raw())
        return f"{_PRIVATE}{self.verifier.name}+{self.verifier.id.hex()}+{material}\n"

    def sign(self, text: str) -> str:
        signature = self.verifier.id + self._private.sign(text.encode())
        return f"{text}\n— {self.verifier.name} {encode(signature)}\n"

    def cosign(self, note: str, at: datetime) -> str:
        """The note with one more line: C2SP's timestamped cosignature."""
        seconds = max(int(at.timestamp()), 0)
        signature = self._private.sign(_cosigned(split_note(note)[0], seconds).encode())
        line = self.verifier.cosigner.id + seconds.to_bytes(8) + signature
        return f"{note}— {self.verifier.name} {encode(line)}\n"

    def sign_checkpoint(self, checkpoint: "Checkpoint", at: datetime) -> str:
        """The time is a cosignature, which readers who do not know it pass over."""
        return self.cosign(self.sign(checkpoint.text()), at)


@dataclass(frozen=True)
class Checkpoint:
    origin: str
    size: int
    root: bytes

    @classmethod
    def parse(cls, note: str) -> "Checkpoint":
        match = re.fullmatch(rf"(.+)\n({NUMBER})\n({HASH})\n(?:.+\n)*", split_note(note)[0])
        if match is None:
            raise InvalidInputError("it does not have a checkpoint's origin, size and root hash")
        return cls(match[1], int(match[2]), base64.b64decode(match[3]))

    def text(self) -> str:
        return f"{self.origin}\n{self.size}\n{encode(self.root)}\n"

    def is_from(self, key: VerifierKey, note: str) -> bool:
        return self.origin == key.name and key.has_signed(note)


@dataclass(frozen=True)
class Proof:
    index: int
    path: list[bytes]
    checkpoint: str

    @classmethod
    def parse(cls, text: str) -> "Proof":
        lines = rf"{re.escape(_PROOF)}\n(?:extra .*\n)?index ({NUMBER})\n((?:{HASH}\n)*)\n"
        match = re.match(lines, text)
        if match is None:
            raise InvalidInputError(f"its proof is not in the form {_PROOF}")
        path = [base64.b64decode(line) for line in match[2].split()]
        return cls(int(match[1]), path, text[match.end() :])

    def text(self) -> str:
        path = "".join(f"{encode(sibling)}\n" for sibling in self.path)
        return f"{_PROOF}\nindex {self.index}\n{path}\n{self.checkpoint}"


def split_note(note: str) -> tuple[str, list[tuple[str, bytes]]]:
    """The text that was signed, and each signature with its key's name."""
    text, _, block = note.rpartition("\n\n")
    lines = [re.fullmatch(rf"— ({_NAME}) ({_BASE64})", line) for line in block.split("\n")[:-1]]
    is_clean = not re.search(r"[\x00-\x09\x0b-\x1f\ud800-\udfff]", note) and note.endswith("\n")
    signatures = [(m[1], base64.b64decode(m[2])) for m in lines if m and len(m[2]) % 4 == 0]
    if not (text and is_clean and signatures and len(signatures) == len(lines)):
        raise InvalidInputError("it is not a signed note: text, an empty line, then signatures")
    return text + "\n", signatures


def stated_time(note: str, name: str) -> datetime | None:
    """That of a cosignature under this name, unchecked."""
    for signer, signature in split_note(note)[1]:
        if signer == name and len(signature) == _COSIGNATURE_BYTES:
            return _instant(int.from_bytes(signature[4:12]))
    return None


def _cosigned(text: str, seconds: int) -> str:
    return f"cosignature/v1\ntime {seconds}\n{text}"


def _instant(seconds: int) -> datetime:
    return datetime.fromtimestamp(min(seconds, _LAST_SECOND), UTC)


def normalize_saved(saved: bytes) -> str:
    """A key or a checkpoint, freed of what editors, shells and mail add to a text file."""
    if len(saved) > MAX_NOTE_BYTES:
        raise InvalidInputError(f"it has more than {MAX_NOTE_BYTES:,} bytes")
    lines = [line.strip() for line in saved_text(saved, "replace").splitlines() if line.strip()]
    # The dash before a signature is all that is not ASCII, and so all that Windows can misspell.
    lines = [re.sub(r"^[^\x00-\x7f]{1,3} (?=\S+ \S+$)", "— ", line) for line in lines]
    body = "".join(f"{line}\n" for line in lines if not line.startswith("— "))
    return body + "\n" + "".join(f"{line}\n" for line in lines if line.startswith("— "))


def encode(value: bytes) -> str:
    return base64.b64encode(value).decode()
