import asyncio
import subprocess
import sys
from pathlib import Path

from tests.support.frames import chunk, file_chunk, record, task
from tests.support.repeats import repeats

CHECKS = (
    "not_a_server_error,status_code_conformance,content_type_conformance,"
    "response_schema_conformance,response_headers_conformance"
)
# Half of the ids are real ones, or nearly every answer would be a 404.
CONFIGURATION = """
[dictionaries]
tasks = { values = ["t", "u"] }
contexts = { values = ["c"] }
owners = { values = [""] }

[parameters]
"path.task_id" = { dictionary = "tasks", probability = 0.7 }
"path.context_id" = { dictionary = "contexts", probability = 0.7 }
"query.left" = { dictionary = "tasks", probability = 0.7 }
"query.right" = { dictionary = "tasks", probability = 0.7 }
"query.owner" = { dictionary = "owners", probability = 0.8 }
"""


async def test_generated_requests_get_no_500_and_every_answer_fits_its_schema(api, store, tmp_path):
    await record(store, task(), chunk("text"), task("u", references=["t"]), file_chunk(b"x", "u"))
    await store.cancel("t", reason="why")
    (tmp_path / "schemathesis.toml").write_text(CONFIGURATION)
    run = await asyncio.create_subprocess_exec(
        *(Path(sys.executable).with_name("schemathesis"), "run", f"{api.url}/openapi.json"),
        *("--header", f"Authorization: Bearer {await api.token()}", "--checks", CHECKS),
        *("--seed", "1", "--generation-database", "none", "--max-examples", str(repeats(15))),
        # Streams do not end. Their parameters are those of the lists beside them.
        *("--exclude-path-regex", "/stream$", "--phases", "examples,fuzzing"),
        *("--suppress-health-check", "all", "--no-color"),
        cwd=tmp_path,
        env={"NO_PROXY": "127.0.0.1"},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
    )
    output = (await run.communicate())[0].decode()
    assert run.returncode == 0, output[-6000:]
    assert "Tested: 38" in output
