"""Running the real command."""

import json
import multiprocessing
import os
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

from eventstore.cli.main import main

COMMAND = [sys.executable, "-m", "eventstore"]
DATABASE = "EVENTSTORE_DATABASE_URL"

# Most of a command's time goes to its imports. So each run is a fork of a process that has them.
_FORKS = multiprocessing.get_context("forkserver")
_FORKS.set_forkserver_preload([__name__, "eventstore.a2a"])


def _become_the_command(arguments, environment, folder):
    os.environ.clear()
    os.environ.update(environment)
    for number, name in ((1, "stdout"), (2, "stderr")):
        with Path(folder, name).open("w") as file:
            os.dup2(file.fileno(), number)
    sys.argv = ["eventstore", *arguments]
    main()


def _forked(arguments, environment):
    with tempfile.TemporaryDirectory() as folder:
        process = _FORKS.Process(target=_become_the_command, args=(arguments, environment, folder))
        process.start()
        try:
            process.join()
        finally:
            process.kill()
        said = [Path(folder, name).read_text() for name in ("stdout", "stderr")]
    return subprocess.CompletedProcess(arguments, process.exitcode, *said)


class Cli:
    command = COMMAND

    def __init__(self, url=None, **environment):
        self.environment = {
            **{name: value for name, value in os.environ.items() if name != DATABASE},
            **({} if url is None else {DATABASE: url}),
            "COLUMNS": "120",
            "NO_COLOR": "1",
            **environment,
        }

    def __call__(self, *arguments, status=0, stdin=""):
        arguments = list(map(str, arguments))
        if self.command is COMMAND and not stdin:
            done = _forked(arguments, self.environment)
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
