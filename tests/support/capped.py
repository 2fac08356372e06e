"""Servers in processes of their own, whose memory is capped."""

import asyncio
import gc
import os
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
import uvicorn

from eventstore import EventStore
from eventstore.a2a import Webhooks, create_app
from eventstore.listening import base_url, listen
from tests.support.apps import SIGN_IN, named_card
from tests.support.cli import DATABASE, Cli
from tests.support.forks import Forked
from tests.support.scripted import ScriptedAgent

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
    # As in a real server, and not as in the process that this is forked from.
    gc.set_threshold(700)
    threading.stack_size(_STACK_BYTES)
    used = int(re.search(r"VmData:\s*(\d+)", Path("/proc/self/status").read_text())[1]) * 1024
    resource.setrlimit(resource.RLIMIT_DATA, (used + megabytes * MIB, resource.RLIM_INFINITY))
    main()


def agent_server(**options):
    """`create_app`, for people who sign in and for those who do not."""
    own, store = listen("127.0.0.1", 0), EventStore(os.environ[DATABASE])
    options |= {"store": store, "webhooks": Webhooks(store, private_hosts=["127.0.0.1"])}
    card = named_card("scripted", base_url(own))
    app = create_app(ScriptedAgent(), card, middleware=SIGN_IN, allow_anonymous=True, **options)
    print(base_url(own), flush=True)
    uvicorn.Server(uvicorn.Config(app, log_config=None)).run([own])


def limit_files(server, size):
    """No file of its can grow past this, as if the disk were full. None lifts that."""
    most = resource.RLIM_INFINITY if size is None else size
    resource.prlimit(server.pid, resource.RLIMIT_FSIZE, (most, resource.RLIM_INFINITY))
