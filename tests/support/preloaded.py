"""What the process that the others are forked from has loaded."""
# ruff: noqa: F401

import gc

import alembic.command
import alembic.config

import eventstore.postgres.revisions
import eventstore.proxy.server
import eventstore_api.app
from tests.support import apps, census, cli, delegating, deployment, replica, writer

# Or each fork's first collection would touch, and so copy, every page.
gc.freeze()
