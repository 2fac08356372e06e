"""A private Postgres for one user of one machine: on a Unix socket, with its data kept."""

import fcntl
import hashlib
import os
import pwd
import shutil
import stat
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path
from urllib.parse import quote

import psycopg

from eventstore.errors import DatabaseUnavailableError
from eventstore.postgres.binaries import OLDEST_VERSION, install_hint, installations

_PORT = 5432
_START_TIMEOUT = 90
_IS_READY = """
    SELECT rolcreatedb FROM pg_roles, pg_database
    WHERE rolname = 'eventstore' AND datname = 'eventstore'
"""


def default_home() -> Path:
    return Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local/share", "a2a-eventstore")


class LocalPostgres:
    def __init__(self, home: Path) -> None:
        home = home.expanduser().resolve()
        self._user = _unprivileged_user() if os.geteuid() == 0 else None
        tag = hashlib.sha256(os.fsencode(home)).hexdigest()[:12]
        # Postgres refuses to run as root, and root's home is closed to everyone else.
        elsewhere = Path("/var/lib/a2a-eventstore", tag)
        if self._user and (elsewhere.exists() or not self._can_reach(home)):
            home = elsewhere
        self.home = home
        self._folder = home / "postgres"
        self._data = self._folder / "data"
        # A socket's path may have about 100 bytes, which rules out most homes and macOS's TMPDIR.
        self._sockets = Path("/tmp", f"a2a-eventstore-{os.geteuid()}-{tag}")

    def url(self, user: str = "eventstore", database: str = "eventstore") -> str:
        return f"postgresql://{user}@/{database}?host={quote(str(self._sockets))}&port={_PORT}"

    def exists(self) -> bool:
        return self._data.exists()

    def start(self) -> str:
        """Start the server unless it is running, and give the URL of the store's database."""
        with self._exclusively():
            if self._is_ready():
                return self.url()
            self._start_server()
            # A restart must write nothing: a commit may have to wait for a standby.
            if not self._is_ready():
                self._create_database()
        return self.url()

    def stop(self) -> bool:
        """Stop the server, keeping its data. False if it was not running."""
        if not self._data.exists():
            return False
        with self._exclusively():
            running = self._is_running()
            if running:
                self._must("pg_ctl", "stop", "-D", self._data, "-m", "fast")
            return running

    @contextmanager
    def _exclusively(self) -> Iterator[None]:
        try:
            for folder in (*reversed(self.home.parents), self.home):
                with suppress(FileExistsError):
                    if not folder.exists():
                        folder.mkdir()
                        if self._user:
                            folder.chmod(0o755)
            with (self.home / "postgres.lock").open("a") as lock:
                fcntl.flock(lock, fcntl.LOCK_EX)
                self._private_folder(self._folder)
                self._private_folder(self._sockets)
                yield
        except OSError as error:
            raise DatabaseUnavailableError(
                f"Cannot set up the private Postgres in {self.home}: {error}. "
                "Set EVENTSTORE_HOME to another folder, or EVENTSTORE_DATABASE_URL to a server."
            ) from error

    def _private_folder(self, folder: Path) -> None:
        with suppress(FileExistsError):
            folder.mkdir(mode=0o700)
            if self._user:
                os.chown(folder, self._user.pw_uid, self._user.pw_gid)
        # The socket trusts whoever can reach it, and anyone can make a folder in /tmp.
        found = folder.lstat()
        owner = self._user.pw_uid if self._user else os.geteuid()
        if not stat.S_ISDIR(found.st_mode) or found.st_uid != owner or found.st_mode & 0o077:
            raise PermissionError(f"{folder} must be a folder of user {owner} with mode 0700")

    def _start_server(self) -> None:
        if not self._data.exists():
            self._initialize()
        admin = self.url("postgres", "postgres")
        if self._is_running() and not (self._sockets / f".s.PGSQL.{_PORT}").exists():
            self._run("pg_ctl", "stop", "-D", self._data, "-m", "fast")
        log = self._folder / "server.log"
        options = f"-c listen_addresses= -p {_PORT} -k {self._sockets}"
        deadline = time.monotonic() + _START_TIMEOUT
        failures = 0
        while not self._answers(admin):
            if not self._is_running():
                # After a kill -9, the old server's children hold its memory for a moment.
                started = self._run("pg_ctl", "start", "-D", self._data, "-l", log, "-o", options)
                if started.returncode == 0:
                    continue
                failures += 1
            if failures > 20 or time.monotonic() > deadline:
                tail = log.read_text(errors="replace")[-600:] if log.exists() else ""
                raise DatabaseUnavailableError(
                    f"The private Postgres did not start. The end of {log}:\n{tail}"
                )
            time.sleep(0.25)

    def _initialize(self) -> None:
        # Made aside and renamed, so that an interrupted first run leaves nothing half made.
        fresh = self._folder / "initializing"
        shutil.rmtree(fresh, ignore_errors=True)
        self._must(
            "initdb", "-D", fresh, "-U", "postgres", "-A", "trust", "-E", "UTF8", "--locale=C"
        )
        fresh.rename(self._data)

    def _create_database(self) -> None:
        with psycopg.connect(self.url("postgres", "postgres"), autocommit=True) as admin:
            with suppress(psycopg.errors.DuplicateObject):
                admin.execute("CREATE ROLE eventstore LOGIN")
                # Or a server's own tables would go into the schema that has its user's name.
                admin.execute("ALTER ROLE eventstore SET search_path = public")
            # For `eventstore.testing`. An older home may have the role without it.
            admin.execute("ALTER ROLE eventstore CREATEDB")
            with suppress(psycopg.errors.DuplicateDatabase):
                admin.execute("CREATE DATABASE eventstore OWNER eventstore")

    def _is_ready(self) -> bool:
        """Asked from outside the store's database, which a test run must not enter."""
        url = self.url(database="postgres")
        with suppress(psycopg.OperationalError), psycopg.connect(url, connect_timeout=10) as user:
            return user.execute(_IS_READY).fetchone() == (True,)
        return False

    def _is_running(self) -> bool:
        pid_file = self._data / "postmaster.pid"
        with suppress(OSError, IndexError):
            pid = pid_file.read_text().split()[0]
            # Where nothing reaps orphans, a killed server stays a zombie and passes for alive.
            if Path("/proc", pid, "stat").read_text().rpartition(")")[2].split()[0] == "Z":
                pid_file.unlink()
                (self._sockets / f".s.PGSQL.{_PORT}.lock").unlink(missing_ok=True)
        return self._run("pg_ctl", "status", "-D", self._data).returncode == 0

    @staticmethod
    def _answers(url: str) -> bool:
        try:
            psycopg.connect(url, connect_timeout=10).close()
        except psycopg.OperationalError:
            return False
        return True

    def _must(self, program: str, *arguments: str | Path) -> None:
        done = self._run(program, *arguments)
        if done.returncode != 0:
            raise DatabaseUnavailableError(f"{program} failed: {done.stderr.strip()}")

    def _run(self, program: str, *arguments: str | Path) -> subprocess.CompletedProcess[str]:
        return self._as_server_user(self._binaries / program, *arguments)

    @cached_property
    def _binaries(self) -> Path:
        version_file = self._data / "PG_VERSION"
        needed = int(version_file.read_text()) if version_file.exists() else None
        for folder, version in installations():
            if needed in (None, version) and self._can_reach(folder):
                return folder
        which = f"{needed}, which wrote {self._data}," if needed else f"{OLDEST_VERSION} or later"
        raise DatabaseUnavailableError(
            f"Postgres {which} was not found. Set EVENTSTORE_DATABASE_URL to a server, "
            f"or install it: {install_hint(needed)}"
        )

    def _can_reach(self, folder: Path) -> bool:
        existing = next(path for path in (folder, *folder.parents) if path.exists())
        return self._as_server_user("test", "-x", existing).returncode == 0

    def _as_server_user(self, *command: str | Path) -> subprocess.CompletedProcess[str]:
        user = self._user
        return subprocess.run(
            command,
            user=user.pw_uid if user else None,
            group=user.pw_gid if user else None,
            extra_groups=[] if user else None,
            cwd="/",
            env={"PATH": os.defpath, "LC_ALL": "C"},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
            # Ctrl-C in the terminal that happened to start the server must not reach it.
            start_new_session=True,
        )


def _unprivileged_user() -> pwd.struct_passwd:
    for name in ("postgres", "nobody"):
        with suppress(KeyError):
            return pwd.getpwnam(name)
    raise DatabaseUnavailableError(
        "Postgres does not run as root, and there is no user named postgres or nobody to run it."
    )
