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
from tests.support.forks import FORKS

COMMAND = [sys.executable, "-m", "eventstore"]
DATABASE = "EVENTSTORE_DATABASE_URL"


def _become_the_command(program, arguments, environment, folder):
    os.environ.clear()
    os.environ.update(environment)
    for number, name in ((1, "stdout"), (2, "stderr")):
        with Path(folder, name).open("w") as file:
            os.dup2(file.fileno(), number)
    sys.stdin = Path(folder, "stdin").open()  # noqa: SIM115
    os.dup2(sys.stdin.fileno(), 0)
    sys.argv = [program, *arguments]
    {"eventstore": eventstore.cli.main.main, "alembic": alembic.config.main}[program]()


def _forked(program, arguments, environment, stdin):
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "stdin").write_text(stdin)
        given = program, arguments, environment, folder
        process = FORKS.Process(target=_become_the_command, args=given)
        process.start()
        try:
            process.join()
        finally:
            process.kill()
        said = [Path(folder, name).read_text() for name in ("stdout", "stderr")]
    return subprocess.CompletedProcess(arguments, process.exitcode, *said)


class Cli:
    command = COMMAND

    def __init__(self, url=None, program="eventstore", **environment):
        self._program = program
        self.environment = {
            **{name: value for name, value in os.environ.items() if name != DATABASE},
            **({} if url is None else {DATABASE: url}),
            "COLUMNS": "120",
            "NO_COLOR": "1",
            **environment,
        }

    def __call__(self, *arguments, status=0, stdin=""):
        arguments = list(map(str, arguments))
        if self.command is COMMAND:
            done = _forked(self._program, arguments, self.environment, stdin)
        else:
            done = subprocess.run(
                [*self.command, *arguments],
                env=self.environment,
                input=stdin,
                capture_output=True,
                text=True,
            )
        assert done.returncode == status, done.stdout + done.stderr
        assert "Traceback" not in done.stderr
        return done

    def json(self, *arguments, **options):
        return json.loads(self(*arguments, "--json", **options).stdout)

    @contextmanager
    def running(self, *arguments):
        command = [*self.command, *map(str, arguments)]
        with subprocess.Popen(
            command, env=self.environment, stdout=subprocess.PIPE, text=True
        ) as process:
            try:
                yield process
            finally:
                process.terminate()
