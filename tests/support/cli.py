"""Running the real command."""

import json
import os
import subprocess
import sys
from contextlib import contextmanager

COMMAND = [sys.executable, "-m", "eventstore"]


class Cli:
    command = COMMAND

    def __init__(self, url=None, **environment):
        self.environment = {
            **os.environ,
            "EVENTSTORE_DATABASE_URL": url or "",
            "COLUMNS": "120",
            "NO_COLOR": "1",
            **environment,
        }

    def __call__(self, *arguments, status=0, stdin=""):
        done = subprocess.run(
            [*self.command, *map(str, arguments)],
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
