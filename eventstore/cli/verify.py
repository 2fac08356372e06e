"""`verify`."""

from pathlib import Path
from typing import Annotated

import typer

from eventstore.cli import options
from eventstore.cli.connect import with_store
from eventstore.cli.terminal import (
    complain,
    one_line,
    progress_bar,
    say,
    show_json,
    show_rows,
)
from eventstore.errors import InvalidInputError
from eventstore.ledger.local_files import read_note_file
from eventstore.ledger.report import Verification
from eventstore.ledger.verify_bundle import verify_bundle
from eventstore.model.document import Document
from eventstore.model.formatting import count, when

commands = typer.Typer()


@commands.command()
def verify(
    bundles: Annotated[
        list[Path] | None,
        typer.Option(
            "--bundle",
            metavar="PATH",
            help="A file or a folder to check, and no database. Repeatable.",
        ),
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
    if bundles and checkpoints:
        raise typer.BadParameter("A bundle has its own checkpoint. --checkpoint is for a database.")
    if public_key is not None and not (bundles or checkpoints):
        raise typer.BadParameter("--public-key needs --checkpoint or --bundle.")
    if bundles and (len(bundles) > 1 or bundles[0].is_dir()):
        files = [file for path in bundles for file in _bundles_in(path)]
        is_ok = _verify_bundles(files, public_key, as_json=as_json)
    else:
        found = (
            verify_bundle(bundles[0], public_key=public_key)
            if bundles
            else _verify_database(checkpoints or [], public_key)
        )
        if as_json:
            show_json(found.to_json())
        elif found.ok:
            _show_success(found, is_bundle=bool(bundles))
        _show_problem(found, "")
        is_ok = found.ok
    if not is_ok:
        raise typer.Exit(1)


def _bundles_in(path: Path) -> list[Path]:
    if files := sorted(path.glob("*.json")) if path.is_dir() else [path]:
        return files
    raise InvalidInputError(f"The folder {path} has no bundle.")


def _verify_database(checkpoints: list[Path], public_key: str | None) -> Verification:
    kept = [read_note_file(file) for file in checkpoints]
    with progress_bar("Verifying") as progress:
        return with_store(
            lambda store: store.verify(checkpoints=kept, public_key=public_key, progress=progress),
            outage_timeout=30,
        )


def _verify_bundles(files: list[Path], public_key: str | None, *, as_json: bool) -> bool:
    """Each is checked and reported, whatever became of those before it."""
    results: list[Document] = []
    for file in files:
        try:
            found = verify_bundle(file, public_key=public_key)
        except InvalidInputError as error:
            complain(str(error))
            results.append({"file": str(file), "ok": False, "error": str(error)})
            continue
        results.append({"file": str(file), **found.to_json()})
        if found.ok and not as_json:
            say(one_line(f"{file}:"))
            _show_success(found, is_bundle=True)
        _show_problem(found, f" for {file}")
    passed = sum(result["ok"] for result in results)
    if as_json:
        show_json({"ok": passed == len(files), "bundles": results})
    else:
        say(f"{passed:,} of {count(len(files), 'bundle')} passed.")
    return passed == len(files)


def _show_problem(found: Verification, where: str) -> None:
    if found.problem is not None:
        owner = f" Its owner is {found.problem.owner!r}." if found.problem.owner else ""
        complain(f"VERIFICATION FAILED{where}. {found.problem.message}{owner}")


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
    for leftover in found.leftovers:
        complain(f"NOT GONE. {leftover.message}")
    say(f"Consistent: {extent(found)}, {count(len(found.redactions), 'redaction')}.")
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


def extent(found: Verification) -> str:
    return f"{count(found.events, 'event')} and {count(found.files, 'file')}"
