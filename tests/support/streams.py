"""What real frameworks streamed with scripted models. `tests/text/record.py` records them."""

import json
import re
from pathlib import Path

from tests.importing.captures import bring

RECORDED = sorted((Path(__file__).parents[1] / "text/recorded").glob("*.jsonl"))


async def import_stream(store, path):
    """Gives its task's header, and what the model said."""
    text = re.sub('"(TASK|CONTEXT)"', f'"{path.stem}"', path.read_text())
    about, _, *frames = map(json.loads, text.splitlines())
    report = await bring(store, frames)
    assert not report.warnings
    return (await store.tasks(limit=1)).items[0], about
