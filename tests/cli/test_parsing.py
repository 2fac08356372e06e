import re
import subprocess
import sys
from datetime import UTC, datetime, timedelta
from importlib.metadata import version

import pytest
import typer
from typer.testing import CliRunner

from eventstore.cli.main import app
from tests.support.cli import Cli
from tests.support.frames import record, status, task, texts_of


def commands(group=None, path=()):
    group = group or typer.main.get_command(app)
    yield path, group
    for name, command in getattr(group, "commands", {}).items():
        yield from commands(command, (*path, name))


def test_no_option_of_any_command_drops_a_repeat(monkeypatch):
    tried, built = 0, typer.main.get_command(app)
    monkeypatch.setattr(typer.testing, "_get_command", lambda _: built)
    for path, command in commands():
        for option in command.params:
            if option.param_type_name == "option" and not (option.is_flag or option.multiple):
                done = CliRunner().invoke(app, [*path, option.opts[0], "1", option.opts[-1], "2"])
                assert (done.exit_code, "one value" in done.output) == (2, True), option.opts
                tried += 1
    assert tried > 80


def test_every_duration_in_the_help_can_be_typed():
    tried = 0
    for _, command in commands():
        for option in command.params:
            if option.metavar == "DURATION":
                for text in re.findall(r"\d[\w.]*[a-z]", option.help):
                    assert isinstance(option.process_value(typer.Context(command), text), timedelta)
                    tried += 1
    assert tried > 10


def test_the_same_value_twice_is_no_mistake(cli):
    assert cli.json("tasks", "--owner", "a", "--owner=a")["items"] == []


def test_no_help_shows_a_type_after_a_flag():
    for path, _ in commands():
        text = CliRunner().invoke(app, [*path, "--help"]).output
        assert "Usage" in text
        assert "<bool>" not in text


def test_the_version_needs_no_database():
    offline = Cli("postgresql:///no_such_database?host=/nowhere")
    assert offline("--version").stdout == f"eventstore {version('a2a-eventstore')}\n"


async def test_an_age_that_could_be_months_redacts_nothing(cli, store):
    await record(store, task(artifacts=[{"parts": [{"text": "kept"}]}]), status("completed"))
    refusal = cli("redact", "--older-than", "6M", "--reason", "why", "--yes", status=2).stderr
    assert "ambiguous" in refusal
    assert await texts_of(store) == ["kept"]


async def test_the_cutoff_is_shown_as_a_date(cli, store):
    await record(store, task(), status("completed"))
    redact = ("redact", "--reason", "why", "--older-than")

    def age_in(text):
        shown = datetime.fromisoformat(re.search(r"from before (\S+Z)", text)[1])
        return (datetime.now(UTC) - shown).days

    assert 181 <= age_in(cli(*redact, "6mo", "--dry-run").stdout) <= 184
    assert age_in(cli(*redact, "0s", "--dry-run").stdout) == 0
    assert age_in(cli(*redact, "0s", stdin="n\n", status=1).stderr) == 0
    cutoff = datetime.fromisoformat(cli.json(*redact, "1d", "--dry-run")["cutoff"])
    assert cutoff < datetime.now(UTC) - timedelta(days=1)


async def test_the_cutoff_stays_while_the_question_waits(cli, store):
    await record(store, task("old"), status("completed", "old"))
    command = [sys.executable, "-m", "eventstore", "redact", "--reason=why", "--older-than=0s"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, env=cli.environment, **pipes) as asking:  # noqa: ASYNC220
        assert asking.stderr.read(6) == b"Remove"
        await record(store, task("new", "d"), status("completed", "new"))
        asking.communicate(b"y\n")
    assert {t.task_id: t.redacted for t in (await store.tasks()).items} == {
        "old": True,
        "new": False,
    }


@pytest.mark.parametrize("arguments", [["--version"], ["verify", "--bundle", "{bundle}"]])
async def test_auditors_need_none_of_the_modules_that_only_unix_has(
    history, key, tmp_path, arguments
):
    await history.export("c", key_file=key.file, output=tmp_path / "bundle")
    program = (
        "import os, sys, random, threading, logging, concurrent.futures.thread, asyncio;"
        "sys.modules.update(dict.fromkeys(['fcntl', 'pwd', 'grp', 'resource']));"
        "del os.register_at_fork, os.fork;"
        "import eventstore, eventstore.types; from eventstore.cli.main import main; main()"
    )
    given = [argument.format(bundle=tmp_path / "bundle") for argument in arguments]
    done = subprocess.run([sys.executable, "-c", program, *given], capture_output=True)  # noqa: ASYNC221
    assert done.returncode == 0, done.stderr
