"""Most of a new process's time goes to its imports. So tests fork one that has them."""

import multiprocessing
import os
import signal
import sys
from contextlib import ExitStack
from multiprocessing.connection import Connection
from subprocess import PIPE

FORKS = multiprocessing.get_context("forkserver")
# There is one such server in a process, so this is its only list.
FORKS.set_forkserver_preload(["tests.support.preloaded"])


class Forked:
    """As `subprocess.Popen` with `text=True`, for a function that reads `sys.argv`."""

    def __init__(self, main, *arguments, env=None, cwd=None, stdin=None, stdout=None, stderr=None):
        with ExitStack() as theirs:
            self.stdin, self.stdout, self.stderr, ends = None, None, None, {}
            for name, stream in {"stdin": stdin, "stdout": stdout, "stderr": stderr}.items():
                if stream is not None:
                    # Only so that `multiprocessing` hands the descriptor over.
                    ends[name] = theirs.enter_context(Connection(self._their_end(name, stream)))
            given = main, list(map(str, arguments)), dict(env or os.environ), cwd, ends
            self._process = FORKS.Process(target=_become, args=given)
            self._process.start()
        self.pid = self._process.pid

    def _their_end(self, name, stream):
        if stream != PIPE:
            return os.dup(stream.fileno())
        reading, writing = os.pipe()
        ours, its, mode = (writing, reading, "w") if name == "stdin" else (reading, writing, "r")
        setattr(self, name, os.fdopen(ours, mode))
        return its

    def poll(self):
        return self._process.exitcode

    def wait(self):
        self._process.join()
        return self.poll()

    def send_signal(self, number):
        if self.poll() is None:
            os.kill(self.pid, number)

    def terminate(self):
        self.send_signal(signal.SIGTERM)

    def kill(self):
        self.send_signal(signal.SIGKILL)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for stream in filter(None, (self.stdin, self.stdout, self.stderr)):
            stream.close()
        self.wait()


def _become(main, arguments, environment, folder, ends):
    os.environ.clear()
    os.environ.update(environment)
    os.chdir(folder or ".")
    for number, name in enumerate(("stdin", "stdout", "stderr")):
        if name in ends:
            with ends[name]:
                os.dup2(ends[name].fileno(), number)
    sys.stdin, sys.stdout = os.fdopen(0, closefd=False), os.fdopen(1, "w", closefd=False)
    sys.argv[1:] = arguments
    main()
