"""The command, in a process that is killed as it comes to a chosen stage of its work."""

import os
import re
import signal
from pathlib import Path

from eventstore.cli.main import main as command
from eventstore.log.bucket import Bucket
from eventstore.postgres.database import Database
from tests.support.forks import Forked


def killed_at(stage, cli, *arguments, stages_file=os.devnull):
    """Gives its exit status. A stage is before or after a write, as `after put events` is."""
    environment = cli.environment | {"KILL_AT": stage, "STAGES_FILE": str(stages_file)}
    with Path(os.devnull).open("w") as nowhere:
        return Forked(_main, *arguments, env=environment, stdout=nowhere).wait()


def _main():
    _watch(
        Database, "write", lambda _, query, *__: re.search(r"eventstore\.(\w+)", query.decode())[1]
    )
    for method in ("put", "delete", "delete_old_versions"):
        _watch(
            Bucket,
            method,
            lambda bucket, name, *_, method=method: f"{method} {_folder(bucket, name)}",
        )
    command()


def _folder(bucket, name):
    return "files" if bucket.url.endswith("/files") else name.split("/")[0]


def _watch(owner, method, name_of):
    real = getattr(owner, method)

    async def watched(*given):
        _reach(f"before {name_of(*given)}")
        result = await real(*given)
        _reach(f"after {name_of(*given)}")
        return result

    setattr(owner, method, watched)


def _reach(stage):
    with Path(os.environ["STAGES_FILE"]).open("a") as file:
        print(stage, file=file)
    if stage == os.environ["KILL_AT"]:
        os.kill(os.getpid(), signal.SIGKILL)
