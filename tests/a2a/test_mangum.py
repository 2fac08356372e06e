"""An app behind Mangum, which calls it as AWS Lambda does."""

import asyncio
import json
import os
import subprocess
import sys

from google.protobuf.json_format import MessageToDict
from mangum import Mangum

from eventstore.a2a import create_app
from tests.support.forks import Forked
from tests.support.scripted import ScriptedAgent, card, request


def invoke_twice():
    asyncio.set_event_loop(asyncio.new_event_loop())
    handler = Mangum(create_app(ScriptedAgent(), card()), lifespan=sys.argv[1])
    for _ in range(2):
        params = MessageToDict(request("task", "completed"))
        event = {
            "version": "2.0",
            "headers": {"a2a-version": "1.0", "content-type": "application/json"},
            "requestContext": {"http": {"method": "POST", "path": "/", "sourceIp": "127.0.0.1"}},
            "body": json.dumps(
                {"jsonrpc": "2.0", "id": 1, "method": "SendMessage", "params": params}
            ),
        }
        try:
            print(json.loads(handler(event, None)["body"])["result"]["task"]["status"]["state"])
        except Exception as error:
            print(str(error).splitlines()[-1])
    sys.stdout.flush()


def answers(url, lifespan):
    environment = os.environ | {"EVENTSTORE_DATABASE_URL": url}
    with Forked(invoke_twice, lifespan, env=environment, stdout=subprocess.PIPE) as process:
        return process.stdout.read().splitlines()


def test_each_invocation_is_answered_with_the_lifespan_off(url):
    assert answers(url, "off") == ["TASK_STATE_COMPLETED"] * 2


def test_with_a_lifespan_for_each_invocation_the_error_gives_the_setting(url):
    first, second = answers(url, "auto")
    assert first == "TASK_STATE_COMPLETED"
    assert 'Mangum(app, lifespan="off")' in second
