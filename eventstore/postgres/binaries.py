"""Finding the machine's own Postgres programs."""

import glob
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

OLDEST_VERSION = 15

_USUAL_FOLDERS = (
    "/usr/lib/postgresql/*/bin",
    "/usr/pgsql-*/bin",
    "/opt/homebrew/opt/postgresql*/bin",
    "/usr/local/opt/postgresql*/bin",
    "/home/linuxbrew/.linuxbrew/opt/postgresql*/bin",
    "/Applications/Postgres.app/Contents/Versions/*/bin",
)


def installations() -> Iterator[tuple[Path, int]]:
    """Each folder that has a usable server, with its major version, the preferred one first."""
    seen = set()
    for folder in _candidates():
        if folder in seen or not all((folder / p).is_file() for p in ("initdb", "pg_ctl")):
            continue
        seen.add(folder)
        found = re.search(r"\(PostgreSQL\) (\d+)", _output(folder / "postgres", "--version"))
        if found and int(found[1]) >= OLDEST_VERSION:
            yield folder, int(found[1])


def own_prefix() -> Path:
    """Where `./run` puts conda-forge's build. Root's must be in reach of the server's user."""
    return Path("/opt/a2a-eventstore" if os.geteuid() == 0 else sys.prefix, "postgres")


def install_hint(version: int | None = None) -> str:
    if sys.platform == "darwin" and shutil.which("brew"):
        return f"brew install postgresql@{version or 17}"
    if shutil.which("apt-get"):
        return f"sudo apt-get install postgresql{f'-{version}' if version else ''}"
    return f"conda install -c conda-forge postgresql{f'={version}' if version else ''}"


def _candidates() -> Iterator[Path]:
    if initdb := shutil.which("initdb"):
        yield Path(initdb).resolve().parent
    if (pg_config := shutil.which("pg_config")) and (bindir := _output(pg_config, "--bindir")):
        yield Path(bindir)
    for pattern in _USUAL_FOLDERS:
        yield from map(Path, sorted(glob.glob(pattern), reverse=True))  # noqa: PTH207
    if conda := os.environ.get("CONDA_PREFIX"):
        yield Path(conda, "bin")
    yield own_prefix() / "bin"


def _output(program: Path | str, argument: str) -> str:
    try:
        done = subprocess.run([program, argument], capture_output=True, text=True, timeout=20)
    except (OSError, subprocess.TimeoutExpired):
        return ""
    return done.stdout.strip()
