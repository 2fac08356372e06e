"""`verify`."""

from collections.abc import Callable
from datetime import timedelta
from pathlib import Path
from typing import Annotated, Any, TypeVar

import typer

from eventstore.cli import options, verdicts
from eventstore.cli.connect import with_store
from eventstore.cli.terminal import complain, one_line, progress_bar, say, show_json
from eventstore.errors import InvalidInputError
from eventstore.ledger.report import Conclusion
from eventstore.ledger.trust import TOLERANCE, KeyRing
from eventstore.ledger.verify_bundle import verify_bundle
from eventstore.ledger.verify_history import is_history, verify_history
from eventstore.model.document import Document
from eventstore.model.formatting import count

V = TypeVar("V", bound=Conclusion)

commands = typer.Typer()


@commands.command()
def verify(
    bundles: Annotated[
        list[Path] | None,
        typer.Option(
            "--bundle",
            metavar="PATH",
            help="A bundle, a folder of them or a whole history, and no database. Repeatable.",
        ),
    ] = None,
    checkpoints: Annotated[
        list[Path] | None,
        typer.Option(
            "--checkpoint", metavar="PATH", help="One that you kept, or a folder. Repeatable."
        ),
    ] = None,
    public_keys: options.PublicKeys = None,
    owner: Annotated[str | None, typer.Option(help="Whose whole history it must be.")] = None,
    subject: Annotated[str | None, typer.Option(help="Which subject's it must be.")] = None,
    tolerance: Annotated[
        timedelta | None, options.duration(help="How far an event's date may be off (5m).")
    ] = None,
    as_json: options.Json = False,
) -> None:
    """Check that nothing in the database, a bundle or a history was changed, added or removed."""
    if (owner, subject) != (None, None) and not bundles:
        raise typer.BadParameter("--owner and --subject are for a history. Give it with --bundle.")
    if public_keys and not (bundles or checkpoints):
        raise typer.BadParameter("--public-key needs --checkpoint or --bundle.")
    is_claim = bool(checkpoints) or (owner, subject) != (None, None)
    for path in bundles or () if is_claim else ():
        if not path.exists():
            raise typer.BadParameter(f"There is no history at {path}.")
    if is_claim and any(path.is_file() and not is_history(path) for path in bundles or ()):
        raise typer.BadParameter(
            "A bundle has its own checkpoint. --checkpoint, --owner and --subject are for a whole "
            "history, and --checkpoint for a database too."
        )
    # A key that cannot be read is one mistake, and not one for each bundle.
    KeyRing.of(public_keys)
    trust: dict[str, Any] = {"public_key": public_keys, "checkpoints": checkpoints or ()}
    trust["tolerance"] = TOLERANCE if tolerance is None else tolerance

    def check(path: Path) -> tuple[Conclusion, Callable[[Any], None]]:
        if not (is_claim or is_history(path)):
            return verify_bundle(path, public_key=public_keys), verdicts.show_bundle
        with progress_bar("Verifying") as progress:
            found = verify_history(path, owner=owner, subject=subject, progress=progress, **trust)
        return found, verdicts.show_history

    paths = [one for path in bundles or () for one in ([path] if is_claim else _bundles_in(path))]
    if not bundles:
        with progress_bar("Verifying") as progress:
            found = with_store(
                lambda store: store.verify(progress=progress, **trust), outage_timeout=30
            )
        is_ok = _show(found, verdicts.show_database, as_json=as_json)
    elif paths == bundles[:1]:
        is_ok = _show(*check(paths[0]), as_json=as_json)
    else:
        is_ok = _verify_several(paths, check, as_json=as_json)
    if not is_ok:
        raise typer.Exit(1)


def _bundles_in(path: Path) -> list[Path]:
    if files := sorted(path.glob("*.json")) if path.is_dir() and not is_history(path) else [path]:
        return files
    raise InvalidInputError(f"The folder {path} has no bundle.")


def _show(found: V, show_success: Callable[[V], None], *, as_json: bool) -> bool:
    if as_json:
        show_json(found.to_json())
    elif found.ok:
        show_success(found)
    verdicts.show_problems(found)
    return found.ok


def _verify_several(
    paths: list[Path],
    check: Callable[[Path], tuple[Conclusion, Callable[[Any], None]]],
    *,
    as_json: bool,
) -> bool:
    """Each is checked and reported, whatever became of those before it."""
    results: list[Document] = []
    for path in paths:
        try:
            found, show_success = check(path)
        except InvalidInputError as error:
            complain(str(error))
            results.append({"file": str(path), "ok": False, "error": str(error)})
            continue
        results.append({"file": str(path), **found.to_json()})
        if found.ok and not as_json:
            say(one_line(f"{path}:"))
            show_success(found)
        verdicts.show_problems(found, f" for {path}")
    passed = sum(result["ok"] for result in results)
    if as_json:
        show_json({"ok": passed == len(paths), "bundles": results})
    else:
        say(f"{passed:,} of {count(len(paths), 'bundle')} passed.")
        if not all(map(is_history, paths)):
            say("Nothing shows that none is missing: only a whole history is signed as complete.")
    return passed == len(paths)
