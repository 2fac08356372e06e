"""Making and importing captures, with few words."""

import io
import json
from contextlib import nullcontext

from eventstore.importing import apply
from tests.support.frames import message


def lines(frames):
    return "".join(json.dumps(frame, ensure_ascii=False) + "\n" for frame in frames)


def rpc(result, call=1):
    return {"jsonrpc": "2.0", "id": call, "result": result, "error": None}


async def bring(
    store, content, *, skip_invalid=False, phase=lambda _: nullcontext(lambda *_: None)
):
    content = lines(content) if isinstance(content, list) else content
    file = io.BytesIO(content.encode() if isinstance(content, str) else content)
    return await apply.import_file(
        store, file, "capture", owner="", skip_invalid=skip_invalid, phase=phase
    )


async def said(store, task_id="t"):
    return [m.parts[0].text for m in (await store.task(task_id)).task.history]


def asks(text, call=1, **fields):
    params = {"message": message(text, **fields)}
    return {"jsonrpc": "2.0", "id": call, "method": "SendMessage", "params": params}
