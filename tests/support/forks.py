"""Most of a new process's time goes to its imports. So tests fork one that has them."""

import multiprocessing

FORKS = multiprocessing.get_context("forkserver")
# There is one such server in a process, so this is its only list.
FORKS.set_forkserver_preload(
    [
        "alembic.command",
        "alembic.config",
        "eventstore.postgres.revisions",
        "tests.support.cli",
        "tests.support.delegating",
        "tests.support.deployment",
        "tests.support.frozen",
    ]
)
