"""Finding notes."""

from eventstore.audit.sql import SQL
from eventstore.audit.timeline import event_at
from eventstore.log.read import Reader, read_events
from eventstore.model.limits import check_name
from eventstore.model.notes import Note
from eventstore.model.pages import Page
from eventstore.projections.cursor import Position, cursor_parameters


class OwnedNote(Note):
    owner: str


async def latest_notes(
    reader: Reader, owner: str | None, limit: int, cursor: str | None
) -> Page[OwnedNote]:
    wanted = {"owner": owner and check_name("owner", owner), "limit": limit + 1}
    rows = await reader.db.rows(SQL["latest_notes"], wanted | cursor_parameters("notes", cursor))
    notes, last = [], None
    for name, context_id, sequence, recorded_at, key in rows[:limit]:
        last = Position(recorded_at, "", key)
        if event := await event_at(reader, name, context_id, sequence):
            notes.append(OwnedNote(**vars(Note.of(event)), owner=name))
    return Page(items=notes, next_cursor=last.cursor("notes") if last and rows[limit:] else None)


async def notes_around(reader: Reader, owner: str, context_id: str, sequence: int) -> list[Note]:
    """The notes on an event, the event itself if it is one, and all replies to those."""
    found: dict[int | None, Note] = {}
    async for event in read_events(reader._replace(only="notes"), owner, context_id):
        note = Note.of(event)
        if sequence in (note.sequence, note.about) or note.reply_to in found:
            found[note.sequence] = note
    return list(found.values())
