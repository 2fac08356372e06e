"""Servers in processes of their own, whose memory is capped."""

import asyncio
import re
import resource
import sys
import threading
from contextlib import asynccontextmanager
from functools import partial
from pathlib import Path
from pkgutil import resolve_name
from subprocess import PIPE
from types import SimpleNamespace

import pytest

from tests.support.cli import Cli
from tests.support.forks import Forked

MIB = 2**20
# A thread's stack counts in full, however little of it is used.
_STACK_BYTES = MIB // 2


@asynccontextmanager
async def capped(main, *arguments, url, megabytes=150, constants=None):
    """Run `main`, which first prints its address. Gives `url` and `pid`.

    Its memory may grow by `megabytes`. `constants` has values by names such as "module:NAME".
    """
    if sys.platform != "linux":
        pytest.skip("only Linux caps a process's memory")
    start = partial(_run_capped, main, megabytes, constants or {})
    with Forked(start, *arguments, env=Cli(url).environment, stdout=PIPE) as process:
        try:
            said = await asyncio.to_thread(process.stdout.readline)
            yield SimpleNamespace(url=re.search(r"http://[\d.:]+", said)[0], pid=process.pid)
        finally:
            process.kill()


def _run_capped(main, megabytes, constants):
    for name, value in constants.items():
        module, _, constant = name.partition(":")
        setattr(resolve_name(module), constant, value)
    threading.stack_size(_STACK_BYTES)
    used = int(re.search(r"VmData:\s*(\d+)", Path("/proc/self/status").read_text())[1]) * 1024
    resource.setrlimit(resource.RLIMIT_DATA, (used + megabytes * MIB, resource.RLIM_INFINITY))
    main()


def limit_files(server, size):
    """No file of its can grow past this, as if the disk were full. None lifts that."""
    most = resource.RLIM_INFINITY if size is None else size
    resource.prlimit(server.pid, resource.RLIMIT_FSIZE, (most, resource.RLIM_INFINITY))
