"""The official SDK's side of the tests."""

from contextlib import asynccontextmanager

import sqlalchemy
from a2a.auth.user import User
from a2a.server.cluster import TaskVersion
from a2a.server.context import ServerCallContext
from a2a.server.routes import DefaultServerCallContextBuilder
from a2a.server.tasks import TaskManager
from a2a.types import a2a_pb2 as pb
from google.protobuf.json_format import ParseDict
from psycopg.conninfo import conninfo_to_dict
from sqlalchemy.ext.asyncio import create_async_engine


class Named(User):
    def __init__(self, name):
        self._name = name

    @property
    def is_authenticated(self):
        return True

    @property
    def user_name(self):
        return self._name


class UserFromHeader(DefaultServerCallContextBuilder):
    def build_user(self, request):
        return Named(request.headers.get("user", ""))


ANYONE = ServerCallContext()


def caller(name):
    return ServerCallContext(user=Named(name))


def proto(frame, context_id="c"):
    """A frame's JSON as the SDK's event, by protobuf's own parser."""
    response = ParseDict(frame, pb.StreamResponse())
    event = getattr(response, response.WhichOneof("payload"))
    event.context_id = event.context_id or context_id
    return event


def copy_of(task, state=None):
    copy = pb.Task()
    copy.CopyFrom(task)
    if state is not None:
        copy.status.state = state
    return copy


async def save(tasks, task, version=TaskVersion.MISSING, *, event=None, context=ANYONE):
    return await tasks.save(task, event=event, prev=None, prev_version=version, context=context)


async def play(tasks, *frames, task_id="t", context_id="c", context=ANYONE):
    """Save frames the way a server does, and give the manager that did."""
    manager = TaskManager(tasks, context, task_id, context_id, None)
    for frame in frames:
        await manager.process(proto(frame, context_id))
    return manager


@asynccontextmanager
async def sdk_engine(url, **options):
    given = conninfo_to_dict(url)
    address = sqlalchemy.URL.create(
        "postgresql+asyncpg",
        given.get("user"),
        given.get("password"),
        database=given["dbname"],
        query={key: str(given[key]) for key in ("host", "port") if key in given},
    )
    engine = create_async_engine(address, **options)
    try:
        yield engine
    finally:
        await engine.dispose()
