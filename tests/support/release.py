"""The code of an earlier release, from git, run by this environment's Python."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
FIXTURE_FOLDER = "[the fixture]"
"""In a dump, in place of the folder that its archive is in."""
FIXTURES = sorted((ROOT / "tests/compatibility").glob("schema-*"))

_PACKAGES = {
    "eventstore": "eventstore",
    "api": "eventstore_api",
    "migrations": "eventstore_migrations",
}


class Release:
    def __init__(self, commit, folder):
        git = ["git", "-C", ROOT, "archive", commit, *_PACKAGES]
        archive = subprocess.run(git, capture_output=True)
        if archive.returncode:
            pytest.skip(f"needs a git clone that has commit {commit}: {archive.stderr.decode()}")
        subprocess.run(["tar", "-x", "-C", folder], input=archive.stdout, check=True)
        for name, package in _PACKAGES.items():
            (folder / name).rename(folder / package)
        self.folder = folder
        # Python looks in the working folder first, and finds only the tests' helpers in ours.
        self.process = {"cwd": folder, "env": {**os.environ, "PYTHONPATH": str(ROOT)}}
        assert self.python("-c", "import eventstore; print(eventstore.__file__)").startswith(
            str(folder.resolve())
        )

    def python(self, *arguments, stdin="", **environment):
        done = subprocess.run(
            [sys.executable, *map(str, arguments)],
            cwd=self.folder,
            env=self.process["env"] | environment,
            input=stdin,
            capture_output=True,
            text=True,
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def cli(self, url, *arguments):
        return self.python("-m", "eventstore", *arguments, EVENTSTORE_DATABASE_URL=url)
