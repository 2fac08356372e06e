"""`watch`."""

import os
from contextlib import suppress
from datetime import timedelta
from pathlib import Path
from typing import Annotated

import typer

from eventstore.cli import options
from eventstore.cli.terminal import one_line, say
from eventstore.ledger import watch as watcher

commands = typer.Typer()


@commands.command()
def watch(
    url: Annotated[str, typer.Argument(help="Where `eventstore serve --key` is.")],
    public_keys: Annotated[
        list[str],
        typer.Option("--public-key", metavar="KEY", help="The log's, or its file. Repeatable."),
    ],
    keep: Annotated[Path, typer.Option(metavar="FOLDER", help="Where the checkpoints go.")],
    key: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Your own, to cosign with. One is made in the folder."),
    ] = None,
    token: Annotated[
        str | None, typer.Option(help="An auditor's token. The default is in EVENTSTORE_TOKEN.")
    ] = None,
    every: Annotated[timedelta | None, options.duration(help="How often to ask (5m).")] = None,
    silence: Annotated[
        timedelta | None, options.duration(help="Fail after this long with nothing fresh (1h).")
    ] = None,
    once: Annotated[bool, typer.Option("--once", help="Ask once, and exit.")] = False,
) -> None:
    """Keep and cosign each checkpoint of a log. Exit with 1 on a fork, a rollback or a silence."""
    if once and every is not None:
        raise typer.BadParameter("Give --once or --every, not both.")
    silence = watcher.SILENCE if silence is None else silence
    with suppress(KeyboardInterrupt):
        watcher.watch(
            url,
            public_key=public_keys,
            keep=keep,
            token=token or os.environ.get("EVENTSTORE_TOKEN"),
            key_file=key,
            every=None if once else min(watcher.EVERY, silence / 4) if every is None else every,
            silence=silence,
            on_kept=lambda file: say(one_line(str(file))),
        )
