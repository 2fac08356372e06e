"""Commands that prove the record, and check it."""

from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Annotated

import typer

from eventstore.audit.verify_bundle import verify_bundle
from eventstore.cli import options
from eventstore.cli.connect import repeat, with_log, with_store
from eventstore.cli.terminal import (
    complain,
    one_line,
    progress_bar,
    say,
    show_json,
    show_rows,
    show_utf8,
)
from eventstore.ledger.disk import disk_errors, read_small, replacing
from eventstore.ledger.notes import Checkpoint
from eventstore.ledger.proofs import prove_consistency, prove_event
from eventstore.ledger.report import Verification
from eventstore.ledger.signer import generate_key
from eventstore.log.bucket import Bucket
from eventstore.model.wording import count, when
from eventstore.store import EventStore

PANEL = "Prove"
commands = typer.Typer()

KeyFile = Annotated[Path, typer.Option(metavar="FILE", help="The private key from `keygen`.")]


@commands.command(rich_help_panel=PANEL)
def keygen(
    file: Annotated[Path, typer.Argument(help="Where the private key goes. It must not exist.")],
    name: Annotated[
        str | None, typer.Option(help="The log's name in checkpoints, such as example.com/agents.")
    ] = None,
) -> None:
    """Make a signing key, and print its public half for auditors."""
    show_utf8(generate_key(file, name=name) + "\n")


@commands.command(rich_help_panel=PANEL)
def checkpoint(
    key: KeyFile,
    every: Annotated[
        timedelta | None, options.duration(help="Keep running, and sign this often.")
    ] = None,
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
            await bucket.put(name, note.encode())
        else:
            _write(Path(to), name, note)
        say(one_line(f"{to.rstrip('/')}/{name}"))

    with_store(once if every is None else repeat(once, every))


@commands.command(rich_help_panel=PANEL)
def export(
    context_id: options.ContextId,
    key: KeyFile,
    output: Annotated[Path, typer.Option("--output", "-o", metavar="FILE", help="The bundle.")],
    owner: options.Owner = "",
) -> None:
    """Write a context's record as a bundle that can be verified with no database."""
    with progress_bar("Proving") as progress:
        written = with_store(
            lambda store: store.export(
                context_id, key_file=key, output=output, owner=owner, progress=progress
            )
        )
    say(one_line(f"Wrote {_extent(written)} to {output}."))


@commands.command(rich_help_panel=PANEL)
def proof(
    context_id: options.ContextId,
    sequence: Annotated[int, typer.Argument(min=1, metavar="SEQ", help="As `log` shows it.")],
    key: KeyFile,
    owner: options.Owner = "",
) -> None:
    """Print a C2SP tlog-proof that one event is in a signed checkpoint."""
    show_utf8(with_log(lambda log: prove_event(log, key, owner, context_id, sequence)))


@commands.command(rich_help_panel=PANEL)
def consistency(
    old_size: Annotated[int, typer.Argument(min=1, help="An earlier checkpoint's size.")],
    new_size: Annotated[int, typer.Argument(min=1, help="A later one's.")],
) -> None:
    """Print, as JSON, the proof that one checkpoint's log begins with another's."""
    show_json(with_log(lambda log: prove_consistency(log, old_size, new_size)).to_json())


@commands.command(rich_help_panel=PANEL)
def verify(
    bundle: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Check this, and no database.")
    ] = None,
    checkpoints: Annotated[
        list[Path] | None,
        typer.Option("--checkpoint", metavar="FILE", help="One that you kept. It can be repeated."),
    ] = None,
    public_key: Annotated[
        str | None, typer.Option(metavar="TEXT", help="What `keygen` printed.")
    ] = None,
    as_json: options.Json = False,
) -> None:
    """Check that nothing in the database, or in a bundle, was changed or removed."""
    if bundle is not None and checkpoints:
        raise typer.BadParameter("A bundle has its own checkpoint. --checkpoint is for a database.")
    if public_key is not None and bundle is None and not checkpoints:
        raise typer.BadParameter("--public-key needs --checkpoint or --bundle.")
    if bundle is not None:
        found = verify_bundle(bundle, public_key=public_key)
    else:
        kept = [read_small(file) for file in checkpoints or ()]
        with progress_bar("Verifying") as progress:
            found = with_store(
                lambda store: store.verify(
                    checkpoints=kept, public_key=public_key, progress=progress
                ),
                outage_timeout=30,
            )
    if as_json:
        show_json(found.to_json())
    elif found.ok:
        _show_success(found, is_bundle=bundle is not None)
    if found.problem is not None:
        owner = f" Its owner is {found.problem.owner!r}." if found.problem.owner else ""
        complain(f"VERIFICATION FAILED. {found.problem.message}{owner}")
        raise typer.Exit(1)


def _show_success(found: Verification, *, is_bundle: bool) -> None:
    if found.redactions:
        rows = [
            (
                when(r.at),
                "AFTER CHECKPOINT" if r.after_checkpoint else "",
                *(r.scope, r.owner, r.context_id, r.task_id or "", r.actor, r.reason or ""),
            )
            for r in found.redactions
        ]
        show_rows(("REDACTED", "", "SCOPE", "OWNER", "CONTEXT", "TASK", "BY", "REASON"), rows)
    say(f"Consistent: {_extent(found)}, {count(len(found.redactions), 'redaction')}.")
    covered = count(found.checkpoint_size or 0, "event")
    if is_bundle and found.authentic:
        say(f"Signed by that key as the whole context, when the log had {covered}.")
    elif is_bundle:
        say("Nothing shows who made it: anyone can make a consistent bundle. Pass --public-key.")
    elif found.checkpoint_size is None:
        say("A log that was rewritten with fresh hashes would pass too. Pass --checkpoint.")
    else:
        signed = "signed by that key" if found.authentic else "whose signature was not checked"
        say(f"The log extends the checkpoint of {covered}, {signed}.")


def _extent(found: Verification) -> str:
    return f"{count(found.events, 'event')} and {count(found.files, 'file')}"


def _write(folder: Path, name: str, note: str) -> None:
    with disk_errors(folder):
        folder.mkdir(parents=True, exist_ok=True)
    with replacing(folder / name) as file:
        file.write(note)
