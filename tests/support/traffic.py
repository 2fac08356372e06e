"""What this process reads from Postgres. The queries run as ever."""

from eventstore.postgres.database import Database


class Traffic:
    def __init__(self, monkeypatch):
        self._answers = []
        for name in ("rows", "records"):
            monkeypatch.setattr(Database, name, self._noting(getattr(Database, name)))

    def _noting(self, read):
        async def noting(*arguments, **options):
            answer = await read(*arguments, **options)
            self._answers.append(repr(answer))
            return answer

        return noting

    def forget(self):
        self._answers.clear()

    def times_read(self, text):
        return sum(answer.count(text) for answer in self._answers)
