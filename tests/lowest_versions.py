"""Installs the package with the lowest versions that it allows, and uses it from end to end.

`./run lowest` runs it. It is apart from the other tests because it makes an environment of its own.
"""

import json
import re
import shutil
import socket
import tomllib

import httpx
import pytest
from packaging.requirements import Requirement

from tests.support.cli import Cli
from tests.support.frames import chunk, file_chunk, message, status, task
from tests.support.programs import python_with
from tests.support.release import ROOT


def lowest_versions():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    for text in (*project["dependencies"], *project["optional-dependencies"]["s3"]):
        requirement = Requirement(text)
        [lowest] = [one.version for one in requirement.specifier if one.operator == ">="]
        yield f"{requirement.name}=={lowest}"


@pytest.fixture
def python(tmp_path):
    """It gets the wheel, as a user does, built from a copy so that nothing is left in the clone."""
    source = tmp_path / "source"
    for folder in ("eventstore", "api", "migrations"):
        shutil.copytree(ROOT / folder, source / folder)
    for file in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / file, source)
    # As with `uvicorn[standard]`, which many have.
    others = "httptools", "uvloop"
    return python_with(tmp_path / "venv", f"{source}[s3]", *lowest_versions(), *others)


@pytest.mark.timeout(900)
def test_the_lowest_versions_work(python, empty_url, tmp_path):
    cli, key, bundle = Cli(empty_url), tmp_path / "key", tmp_path / "bundle"
    cli.command = [python.with_name("eventstore")]
    cli("migrate")
    assert "<bool>" not in cli("redact", "--help").stdout
    assert "one value" in cli("tasks", "--limit=1", "--limit=2", status=2).stderr
    context_id = re.search(r"branches (\S+)", cli("demo", "--no-serve").stdout)[1]
    assert "canceled" in cli("branches", context_id).stdout

    with cli.running("replay", context_id, "--serve", "--port", 0) as agent:
        upstream = re.search(r"http\S+", agent.stdout.readline())[0]
        with cli.running("proxy", "--upstream", upstream, "--port", 0) as proxy:
            url = re.search(r"http\S+", proxy.stdout.readline())[0].rstrip("/")
            call = {"jsonrpc": "2.0", "id": 1, "method": "SendStreamingMessage"}
            call["params"] = {"message": message("again")}
            with httpx.Client(headers={"A2A-Version": "1.0"}, trust_env=False, timeout=60) as http:
                assert "artifactUpdate" in http.post(url, json=call).text

    public_key = cli("keygen", key).stdout.strip()
    token = cli("token", "create", "--role", "operator").stdout.strip()
    with cli.running("serve", "--port", 0, "--key", key) as server:
        url = re.search(r"http\S+", server.stdout.readline())[0]
        headers = {"Authorization": f"Bearer {token}", "Cookie": f"eventstore_token={token}"}
        with httpx.Client(base_url=url, headers=headers, trust_env=False, timeout=60) as http:
            for body in (task(), [chunk("needle"), file_chunk(b"x" * 70_000, artifact="f")]):
                http.post("/v1/events", json=body).raise_for_status()
            assert http.post("/v1/events", json=status("completed")).json()["version"] == 4
            assert http.get("/v1/tasks/t/stream").text.count("data: ") == 4
            assert "needle" in http.get("/console/context?id=c").text
            assert "fast_path_errors_total 0.0" in http.get("/metrics").text
            assert "/v1/search" in http.get("/openapi.json").json()["paths"]
            bundle.write_bytes(http.get("/v1/contexts/c/bundle").content)
        caller = socket.create_connection(("127.0.0.1", httpx.URL(url).port), timeout=60)
        with caller, pytest.raises(ConnectionError):
            caller.sendall(b"GET / HTTP/1.1\r\n" + b"Without: %b\r\n" % (b"end" * 1000) * 20_000)

    assert cli.json("verify", "--bundle", bundle, "--public-key", public_key)["authentic"]
    assert cli.json("import", "-", stdin=json.dumps(task("u")))["files"][0]["events"] == 1
    words = [task("w"), chunk("word", "w"), *[chunk("word", "w", append=True)] * 256]
    cli("import", "-", stdin="\n".join(map(json.dumps, words)))
    assert cli.json("archive", "--older-than=0s", "--to", tmp_path / "archive", "--yes")["tasks"]
    assert "canceled" in cli("branches", context_id).stdout
    assert cli.json("redact", "t", "--reason", "why", "--yes")["files"] == 1
    assert cli.json("verify")["ok"]
