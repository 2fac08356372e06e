"""Running the real command."""

import json
import os
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

import alembic.config

import eventstore.cli.main
from tests.support.forks import Forked

COMMAND = [sys.executable, "-m", "eventstore"]
DATABASE = "EVENTSTORE_DATABASE_URL"
_PROGRAMS = {"eventstore": eventstore.cli.main.main, "alembic": alembic.config.main}


class Cli:
    command = COMMAND

    def __init__(self, url=None, program="eventstore", **environment):
        self._main = _PROGRAMS[program]
        self.environment = {
            **{name: value for name, value in os.environ.items() if name != DATABASE},
            **({} if url is None else {DATABASE: url}),
            "COLUMNS": "120",
            "NO_COLOR": "1",
            **environment,
        }

    def start(self, *arguments, **options):
        """A process, with `subprocess.Popen`'s options."""
        if self.command is COMMAND:
            return Forked(self._main, *arguments, env=self.environment, **options)
        command = [*self.command, *map(str, arguments)]
        return subprocess.Popen(command, env=self.environment, text=True, **options)

    def __call__(self, *arguments, status=0, stdin=""):
        with tempfile.TemporaryDirectory() as folder:
            given, out, err = (Path(folder, name) for name in ("stdin", "stdout", "stderr"))
            given.write_text(stdin)
            with given.open() as reading, out.open("w") as stdout, err.open("w") as stderr:
                process = self.start(*arguments, stdin=reading, stdout=stdout, stderr=stderr)
            try:
                code = process.wait()
            finally:
                process.kill()
            done = subprocess.CompletedProcess(arguments, code, out.read_text(), err.read_text())
        assert done.returncode == status, done.stdout + done.stderr
        assert "Traceback" not in done.stderr
        return done

    def json(self, *arguments, **options):
        return json.loads(self(*arguments, "--json", **options).stdout)

    @contextmanager
    def running(self, *arguments):
        with self.start(*arguments, stdout=subprocess.PIPE) as process:
            try:
                yield process
            finally:
                process.terminate()
