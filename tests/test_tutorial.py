"""Follows docs/tutorial.md as a reader does, with its own files and commands."""

import re
import shlex
import socket
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path

import httpx

from tests.support.cli import Cli

ROOT = Path(__file__).parents[1]


def page_with_free_ports():
    page = (ROOT / "docs/tutorial.md").read_text()
    with ExitStack() as probes:
        free = {
            port: probes.enter_context(socket.create_server(("127.0.0.1", 0))).getsockname()[1]
            for port in ("8000", "9000")
        }
    return re.sub(r"\b(8000|9000)\b", lambda port: str(free[port[0]]), page)


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page, re.DOTALL | re.MULTILINE)


@contextmanager
def listening(words, **options):
    address = "127.0.0.1", int(words[words.index("--port") + 1])
    with subprocess.Popen([sys.executable, "-m", *words], **options) as server:
        try:
            while True:
                assert server.poll() is None, f"{shlex.join(words)} has exited"
                with socket.socket() as probe:
                    if probe.connect_ex(address) == 0:
                        break
                time.sleep(0.1)
            yield
        finally:
            server.terminate()


def test_the_tutorial_ends_with_a_canceled_and_a_completed_branch(empty_url, tmp_path):
    page = page_with_free_ports()
    for source in blocks(page, "python"):
        (tmp_path / re.match(r"# (\S+)", source)[1]).write_text(source)
    install, *steps = blocks(page, "sh")
    assert "pip install ." in install

    cli = Cli(empty_url, PYTHONPATH=str(ROOT), no_proxy="127.0.0.1")
    terminal = {"cwd": tmp_path, "env": cli.environment}
    printed = {}
    with ExitStack() as servers:
        for line in "".join(steps).splitlines():
            program, step, *rest = words = shlex.split(line)
            if "--port" in words:
                servers.enter_context(listening(words, **terminal))
            elif program == "python":
                command = [sys.executable, step, *rest]
                printed[step] = subprocess.check_output(command, text=True, **terminal)
            else:
                assert program == "eventstore"
                printed[step] = cli(step, *rest).stdout

        console = httpx.get(
            re.search(r"<(http\S+/console/\S+)>", page)[1],
            cookies={"eventstore_token": printed["token"].strip()},
            trust_env=False,
            timeout=60,
        ).raise_for_status()

    # On a busy machine, more words may come before the cancel does.
    [shown] = blocks(page, "text")
    assert re.fullmatch(".*".join(map(re.escape, shown.split("->"))), printed["client.py"])
    assert all(text in printed["branches"] for text in ("canceled", "Wrong city", "completed"))

    branches = re.findall(r'<article class="branch (\w+)(.*?)</article>', console.text, re.DOTALL)
    assert [state for state, _ in branches] == ["canceled", "completed"]
    assert all(text in branches[0][1] for text in ("Wrong city", "partial", "Continued by"))
