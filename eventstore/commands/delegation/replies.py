"""The replies to delegated messages that made no task. Only their order says whose they are."""

from collections.abc import Collection

from eventstore.commands.delegation.sql import SQL
from eventstore.postgres.database import Database


async def replies_to(
    db: Database, owner: bytes, context_id: str, asked: Collection[int]
) -> tuple[list[int], list[int]]:
    """The sequence numbers of those that surely answer these messages, and of those that may.

    A run of the agent's messages answers the run of questions before it. A reply for another
    subject than theirs is nobody's here.
    """
    sure: list[int] = []
    doubtful: list[int] = []
    subjects: set[bytes | None] = set()
    has_others = is_answered = False
    wanted = {"owner": owner, "context_id": context_id, "first": min(asked)}
    for sequence, subject, is_question, has_content in await db.rows(SQL["messages_from"], wanted):
        if sequence in asked or is_question:
            if is_answered:
                subjects, has_others, is_answered = set(), False, False
            subjects |= {subject, None} if sequence in asked else set()
            has_others |= sequence not in asked
            continue
        is_answered = True
        if has_content and subject in subjects:
            (doubtful if has_others else sure).append(sequence)
    return sure, doubtful
