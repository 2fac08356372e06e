import pytest
from hypothesis import given
from hypothesis import strategies as st

from eventstore.model.formatting import blocks_text
from eventstore.model.protocol import Message, Part
from eventstore.model.reading import Text, read
from eventstore.model.threads import Sent, joints, thread

TOKENS = st.lists(st.sampled_from(["", "a", "aa", " ", "1", "12", "\n", "語", "|"]), max_size=12)
UUID = "run-0b5e7c1a-9d5c-4f0e-8d43-2f6f4d6f0a11"
FILE, CALL = {"url": "u"}, {"data": {"call": 1}}


def sent(*parts, state="working", role="agent", named="m", update=None, **metadata):
    parts = [{"text": part} if isinstance(part, str) else part for part in parts]
    body = {"messageId": named, "role": f"ROLE_{role.upper()}", "parts": parts}
    message = Message.model_validate(body | {"metadata": metadata})
    return Sent(message, f"TASK_STATE_{state.upper()}", update)


def said_in(messages):
    messages = [sent(one) if isinstance(one, str) else one for one in messages]
    return list(thread([one.message for one in messages], joints(messages)))


def reads_as(*messages):
    return [
        " / ".join(
            "¦".join(block.segments) if isinstance(block, Text) else blocks_text([block])
            for block in said.blocks
        )
        for said in said_in(messages)
    ]


@given(
    st.lists(st.one_of(st.text(max_size=3), st.sampled_from([FILE, CALL]))),
    st.sets(st.integers(0, 9)),
)
def test_parts_are_read_with_no_character_added_or_dropped(given, breaks):
    parts = [Part(text=one) if isinstance(one, str) else Part(**one) for one in given]
    blocks = read(parts, breaks)
    texts = [block for block in blocks if isinstance(block, Text)]
    assert "".join(text.exact for text in texts) == "".join(part.text or "" for part in parts)
    assert all("".join(text.segments) == text.exact for text in texts)
    assert [b for b in blocks if isinstance(b, Part)] == [p for p in parts if p.text is None]


@given(TOKENS, st.sampled_from(["m", UUID]), st.sampled_from(["working", "completed"]))
def test_messages_are_left_out_only_where_a_later_one_has_all_their_text(tokens, named, last):
    states = ["working"] * len(tokens[1:]) + [last]
    messages = [sent(one, named=named, state=s) for one, s in zip(tokens, states, strict=False)]
    found = said_in(messages)
    assert [number for said in found for number in said.numbers] == list(range(len(tokens)))
    for said in found:
        text, own = "".join(block.exact for block in said.blocks), [tokens[n] for n in said.numbers]
        if said.is_restated:
            assert text in own
            assert all(one in text for one in own)
        else:
            assert text == "".join(own)
            if named == "m":
                assert [s for b in said.blocks for s in b.segments if s] == list(filter(None, own))


@pytest.mark.parametrize(
    ("messages", "expected"),
    [
        (["Found 12", "3", " plants"], ["Found 12¦3¦ plants"]),
        (["1", "1"], ["1¦1"]),
        (["Go", *("abcdef"[:n] for n in range(1, 7)), "Saving"], ["Go", "abcdef", "Saving"]),
        (["1", "1", "10", " plants"], ["1¦1¦10¦ plants"]),
        ([sent(text, adk_partial=True) for text in ("1", "10", "100")], ["110100"]),
        (["0", "0", "0", "7"], ["0¦0¦0¦7"]),
        (["a", sent(FILE), "b", sent("c", FILE)], ["a¦b¦c / [file u] / [file u]"]),
        ([sent("a", FILE, "b")], ["a / [file u] / b"]),
        (["12", sent(CALL), "3"], ["12", '{"call":1}', "3"]),
        (["12", sent("3", role="user"), sent("4", role="user")], ["12", "3", "4"]),
        (["Look", "ing", sent("Done", FILE, state="completed")], ["Look¦ing", "Done / [file u]"]),
        (["So", "12", "3", sent("123", FILE, state="completed")], ["So", "123 / [file u]"]),
        (["It ", "is", "It is"], ["It is"]),
        (["I", "It", "It is", "3", "3 pl", "3 plants"], ["It is", "3 plants"]),
        (["12", sent("3", named=UUID), sent("4", named=UUID), "5"], ["12", "34", "5"]),
        (["12", sent("3", adk_partial=True), sent("4", adk_partial=True)], ["12", "34"]),
        (
            [*(sent(t, kagent_adk_partial=t != "12") for t in ("1", "2", "12", "3"))],
            ["12", "3"],
        ),
        ([sent("Yes", update={"adk_event_id": "e"})] * 2, ["Yes"]),
        ([sent(t, update={"adk_author": t}) for t in ("12", "3")], ["12", "3"]),
        ([sent({"text": "12", "metadata": {"adk_thought": True}}), "3"], ["12 / 3"]),
        (["See", sent({"text": "x:", "mediaType": "application/yaml"}), " 1"], ["See / x:¦ 1"]),
    ],
)
def test_messages_are_joined_by_what_the_record_knows(messages, expected):
    assert reads_as(*messages) == expected


def test_what_a_lost_attempt_sent_does_not_run_on_into_the_next():
    assert reads_as(sent("12")._replace(attempt=1), "3") == ["12", "3"]
