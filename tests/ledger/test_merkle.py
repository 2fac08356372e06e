"""The tree and the note formats, against the definitions written out in the plainest way."""

import base64
import hashlib

import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey
from hypothesis import given
from hypothesis import strategies as st

from eventstore.errors import InvalidInputError
from eventstore.ledger import merkle
from eventstore.ledger.signed_notes import (
    Checkpoint,
    Proof,
    SigningKey,
    VerifierKey,
    normalize_saved,
)

ENTRIES = [bytes([n]) for n in range(70)]


def tree_hash(entries):
    if len(entries) < 2:
        return hashlib.sha256(b"\0" + entries[0] if entries else b"").digest()
    half = max(2**n for n in range(10) if 2**n < len(entries))
    return hashlib.sha256(b"\1" + tree_hash(entries[:half]) + tree_hash(entries[half:])).digest()


def hashes(spans):
    return [tree_hash(ENTRIES[start:end]) for start, end in spans]


def spoiled(proof):
    yield [*proof, bytes(32)]
    for n in range(len(proof)):
        yield proof[:n] + proof[n + 1 :]
        yield [*proof[:n], bytes(32), *proof[n + 1 :]]


def test_a_frontier_has_the_root_at_every_size():
    frontier = merkle.Frontier()
    for size, entry in enumerate(ENTRIES):
        assert frontier.root() == tree_hash(ENTRIES[:size])
        assert (
            merkle.Frontier(size, hashes(merkle.complete_spans(0, size))).root() == frontier.root()
        )
        frontier.add(merkle.leaf_hash(entry))


@given(st.integers(0, 69), st.integers(0, 69))
def test_only_a_true_inclusion_proof_passes(a, b):
    index, size = min(a, b), max(a, b) + 1
    leaf, root = merkle.leaf_hash(ENTRIES[index]), tree_hash(ENTRIES[:size])
    proof = hashes(merkle.inclusion_spans(index, size))
    assert merkle.is_included(leaf, index, size, proof, root)
    assert not merkle.is_included(leaf, index + 1, size, proof, root)
    assert not any(merkle.is_included(leaf, index, size, bad, root) for bad in spoiled(proof))


@given(st.integers(1, 70), st.integers(1, 70))
def test_only_a_true_consistency_proof_passes(a, b):
    old, new = sorted((a, b))
    roots = tree_hash(ENTRIES[:old]), tree_hash(ENTRIES[:new])
    proof = hashes(merkle.consistency_spans(old, new))
    assert merkle.is_consistent(old, new, *roots, proof)
    assert not merkle.is_consistent(old, new, bytes(32), roots[1], proof)
    assert not any(merkle.is_consistent(old, new, *roots, bad) for bad in spoiled(proof))


KEY = SigningKey.generate("example.com/log")
NOTE = KEY.sign(Checkpoint("example.com/log", 7, bytes(32)).text())


def test_a_checkpoint_is_in_the_c2sp_form():
    name, key_id, material = str(KEY.verifier).split("+", 2)
    material = base64.b64decode(material)
    assert key_id == hashlib.sha256(f"{name}\n".encode() + material).hexdigest()[:8]
    text, signature_line = NOTE.split("\n\n")
    assert text.split("\n") == [name, "7", "A" * 43 + "="]
    dash, signer, signature = signature_line.split()
    signature = base64.b64decode(signature)
    assert (dash, signer, signature[:4].hex(), material[0]) == ("\u2014", name, key_id, 1)
    Ed25519PublicKey.from_public_bytes(material[1:]).verify(signature[4:], f"{text}\n".encode())


def test_other_signatures_are_passed_over_and_a_bad_one_of_ours_is_not():
    witness = SigningKey.generate("example.com/log")
    cosigned = NOTE + witness.sign("other text\n").split("\n\n")[1]
    assert KEY.verifier.has_signed(cosigned)
    assert not witness.verifier.has_signed(cosigned)
    assert not witness.verifier.has_signed(NOTE)
    assert not KEY.verifier.has_signed(NOTE.replace("\n7\n", "\n8\n"))


@pytest.mark.parametrize(
    "saved",
    [
        NOTE.replace("\n", "\r\n").encode("utf-16"),
        NOTE.encode("utf-8-sig"),
        NOTE.encode("cp1252"),
        NOTE.encode().decode("cp437").encode("utf-16"),
        NOTE.rstrip().encode(),
        ("\n" + NOTE.replace("\n", "  \n\n")).encode(),
    ],
)
def test_a_checkpoint_survives_being_saved_again(saved):
    assert normalize_saved(saved) == NOTE


@given(
    st.text()
    | st.builds(lambda at, text: NOTE[:at] + text + NOTE[at + 1 :], st.integers(0, 180), st.text())
)
def test_the_parsers_refuse_rubbish_clearly(text):
    for parse in (Checkpoint.parse, Proof.parse, VerifierKey.parse, SigningKey.parse):
        try:
            parsed = parse(text)
        except InvalidInputError:
            continue
        assert isinstance(parsed, Checkpoint)
        assert not KEY.verifier.has_signed(text) or parsed == Checkpoint.parse(NOTE)
