"""`keygen`, `checkpoint`, and the proofs against a checkpoint: `proof` and `consistency`."""

from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated

import typer

from eventstore.cli import options
from eventstore.cli.connect import operator, repeat, with_store
from eventstore.cli.terminal import one_line, say, show_json, show_utf8
from eventstore.ledger.keys import generate_key
from eventstore.ledger.local_files import atomic_write, disk_errors
from eventstore.ledger.signed_notes import Checkpoint
from eventstore.log.bucket import Bucket
from eventstore.store import EventStore

commands = typer.Typer()


@commands.command()
def keygen(
    file: Annotated[Path, typer.Argument(help="Where the private key goes. It must not exist.")],
    name: Annotated[
        str | None, typer.Option(help="The log's name in checkpoints, such as example.com/agents.")
    ] = None,
) -> None:
    """Make a signing key, and print its public half for auditors."""
    show_utf8(generate_key(file, name=name) + "\n")


@commands.command("rotate-key")
def rotate_key(
    file: Annotated[Path, typer.Argument(help="Where the new key goes. It must not exist.")],
    key: Annotated[Path, typer.Option(metavar="FILE", help="The key that has signed so far.")],
) -> None:
    """Make a key that goes on from the present one, and print its public half for auditors."""
    show_utf8(with_store(lambda store: store.rotate_key(key, file, actor=operator())) + "\n")


@commands.command()
def checkpoint(
    key: options.KeyFile,
    every: options.Every = None,
    to: Annotated[
        str | None,
        typer.Option(
            metavar="PLACE", help="Write it, dated, to a folder or to s3://bucket/folder."
        ),
    ] = None,
) -> None:
    """Sign a checkpoint of the whole log, for an auditor to keep."""
    if every is not None and to is None:
        raise typer.BadParameter("--every needs --to, a folder or a bucket for the checkpoints.")
    bucket = Bucket(to) if to and "://" in to else None

    async def once(store: EventStore) -> None:
        note = await store.checkpoint(key)
        if to is None:
            show_utf8(note)
            return
        name = f"{datetime.now(UTC):%Y-%m-%dT%H%M%SZ}-{Checkpoint.parse(note).size}.checkpoint"
        if bucket:
            await bucket.put(name, [note.encode()])
        else:
            _write(Path(to), name, note)
        say(one_line(f"{to.rstrip('/')}/{name}"))

    with_store(repeat(once, every))


@commands.command()
def proof(
    context_id: options.ContextId,
    sequence: Annotated[int, typer.Argument(min=1, metavar="SEQ", help="As `log` shows it.")],
    key: options.KeyFile,
    owner: options.Owner = "",
) -> None:
    """Print a C2SP tlog-proof that one event is in a signed checkpoint."""
    show_utf8(
        with_store(lambda store: store.prove_event(context_id, sequence, key_file=key, owner=owner))
    )


@commands.command()
def consistency(
    old_size: Annotated[int, typer.Argument(min=1, help="An earlier checkpoint's size.")],
    new_size: Annotated[int, typer.Argument(min=1, help="A later one's.")],
) -> None:
    """Print, as JSON, the proof that one checkpoint's log begins with another's."""
    show_json(with_store(lambda store: store.prove_consistency(old_size, new_size)).to_json())


def _write(folder: Path, name: str, note: str) -> None:
    with disk_errors(folder):
        folder.mkdir(parents=True, exist_ok=True)
    with atomic_write(folder / name) as file:
        file.write(note)
