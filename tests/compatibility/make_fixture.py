"""Keeps what a release really wrote, for every later one to be tested against."""

import argparse
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

from tests.support.postgres import private_postgres
from tests.support.release import FIXTURE_FOLDER, ROOT, Release

HERE = Path(__file__).parent


def make_fixture(commit, folder):
    with tempfile.TemporaryDirectory() as code, private_postgres() as postgres:
        release, url = Release(commit, Path(code)), postgres.start()
        # As text, so that no path of this machine gets into the record.
        scenario = (HERE / "scenario.py").read_text()
        release.python("-c", scenario, "write", url, folder)
        options = ["--schema=eventstore", "--no-owner", "--inserts"]
        command = [postgres._binaries / "pg_dump", *options, url]
        dump = subprocess.run(command, capture_output=True, text=True, check=True).stdout
        dump = dump.replace(str(folder.resolve()), FIXTURE_FOLDER)
        release.python("-c", scenario, "answer", url, folder)
        files = {
            # Without psql's own commands and a setting that only newer servers have.
            "dump.sql": re.sub(
                r"^(\\(un)?restrict |SET transaction_timeout).*\n", "", dump, flags=re.M
            ),
            "public_api.txt": release.python("-m", "tests.compatibility.public_api"),
            "commit": subprocess.check_output(["git", "-C", ROOT, "rev-parse", commit], text=True),
        }
    for name, text in files.items():
        (folder / name).write_text(text)


def main():
    parser = argparse.ArgumentParser(prog="./run fixture", description=__doc__)
    parser.add_argument("schema", type=int, help="the release's schema version")
    parser.add_argument("commit", help="the release's commit")
    given = parser.parse_args()
    folder = HERE / f"schema-{given.schema}"
    if folder.exists():
        parser.error(f"{folder} exists, and a release's fixture is never made again")
    if subprocess.run(
        ["git", "-C", ROOT, "cat-file", "-e", f"{given.commit}^{{commit}}"]
    ).returncode:
        parser.error(f"this clone has no commit {given.commit}")
    with tempfile.TemporaryDirectory() as made:
        make_fixture(given.commit, Path(made))
        shutil.copytree(made, folder, copy_function=shutil.copyfile)
    folder.chmod(0o755)
    print(f"Wrote {folder}")


if __name__ == "__main__":
    main()
