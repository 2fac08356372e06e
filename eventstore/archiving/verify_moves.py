"""Working each stored move out again from the files. Lists, figures and erasures rest on them."""

from collections import defaultdict
from collections.abc import Callable
from functools import partial

from eventstore.archiving.sql import SQL
from eventstore.capacity.offload import in_thread
from eventstore.ledger.checks import BadEventError
from eventstore.log.archive.segment import Archived
from eventstore.model.landmarks import Landmarks, Move
from eventstore.postgres.database import Database

_TaskKey = tuple[bytes, str | None]


class _Stored:
    def __init__(self, move: Move) -> None:
        self.move, self.kept, self.whole = move, set(move.kept), set(move.whole)


class MoveVerifier:
    """Give it the archive's events, segment by segment."""

    def __init__(self, db: Database, report: Callable[[BadEventError], None]) -> None:
        self._db = db
        self._report = report
        self._begun: dict[_TaskKey, Landmarks] = {}
        """One that is made while this runs may be met halfway. It is left for the next time."""
        self.checked = 0

    async def check(self, events: list[Archived]) -> list[tuple[bool, bool]]:
        """For each, whether Postgres must have its envelope, and its payload."""
        spans: dict[_TaskKey, tuple[int, int]] = {}
        for *_, envelope, _, _, _ in events:
            key = envelope.owner, envelope.task_id
            spans[key] = spans.get(key, (envelope.sequence,))[0], envelope.sequence
        wanted = zip(*((*key, *span) for key, span in spans.items()), strict=True)
        moves: dict[_TaskKey, list[_Stored]] = defaultdict(list)
        for move in map(Move._make, await self._db.rows(SQL["moves"], list(map(list, wanted)))):
            moves[move.owner, move.task_id].append(_Stored(move))
        kept, wrong = await in_thread(self._db.work, partial(self._follow, events, moves))
        for event in wrong:
            problem = "what the database keeps in place of its task's archived events is wrong"
            self._report(BadEventError(event.envelope, event.position, problem))
        return kept

    def _follow(
        self, events: list[Archived], moves: dict[_TaskKey, list[_Stored]]
    ) -> tuple[list[tuple[bool, bool]], list[Archived]]:
        kept, wrong = [], []
        for event in events:
            envelope = event.envelope
            key, at = (envelope.owner, envelope.task_id), envelope.sequence
            stored = next(
                (
                    s
                    for s in moves.get(key, ())
                    if s.move.first_sequence <= at <= s.move.last_sequence
                ),
                None,
            )
            is_kept, is_whole = (at in stored.kept, at in stored.whole) if stored else (True, True)
            kept.append((is_kept, is_whole))
            if stored and at == stored.move.first_sequence:
                self._begun[key] = Landmarks()
            if stored and key in self._begun:
                self._begun[key].add(envelope, is_kept=is_kept, is_whole=is_whole)
                if at == stored.move.last_sequence:
                    self.checked += 1
                    wrong += [event] * (self._begun.pop(key).move() != stored.move)
        return kept, wrong
