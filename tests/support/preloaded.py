"""What the process that the others are forked from has loaded."""
# ruff: noqa: F401

import gc
from functools import cache

import alembic.command
import alembic.config
import httpcore
import typer.main

import eventstore.cli.main
import eventstore.postgres.revisions
import eventstore.proxy.server
import eventstore_api.app
from tests.support import apps, cli, delegating, deployment, replica, writer

# Or each run of the command would read all of its functions' signatures again.
typer.main.get_command = cache(typer.main.get_command)
typer.main.get_command(eventstore.cli.main.app)

# Or each fork's first collection would touch, and so copy, every page.
gc.freeze()
gc.set_threshold(20_000)
