"""`serve`."""

from datetime import timedelta
from pathlib import Path
from typing import Annotated

import typer

from eventstore.cli import options
from eventstore.cli.connect import server_settings
from eventstore.cli.terminal import say
from eventstore.listening import base_url, listen

commands = typer.Typer()


PORT = 8000


@commands.command()
def serve(
    host: Annotated[str, typer.Option(help="0.0.0.0 is every address.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535)] = PORT,
    key: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Sign checkpoints and bundles with this.")
    ] = None,
    checkpoint_every: Annotated[
        timedelta | None, options.duration(help="How often to sign. The default is 1m.")
    ] = None,
    log_reads: Annotated[
        bool, typer.Option("--log-reads", help="Log who reads which context.")
    ] = False,
    oidc_issuer: options.OidcIssuer = None,
    oidc_audience: options.OidcAudience = None,
    oidc_role: Annotated[
        list[str] | None,
        typer.Option(
            metavar="ROLE=GROUP",
            help="Give a group the role writer, auditor, operator or subject. Repeatable.",
        ),
    ] = None,
    owner_claim: Annotated[
        str | None, typer.Option(metavar="NAME", help="The claim that binds a person to one owner.")
    ] = None,
    groups_claim: Annotated[
        str | None, typer.Option(metavar="NAME", help="The claim that has the groups (groups).")
    ] = None,
    oidc_client_id: Annotated[
        str | None,
        typer.Option(
            metavar="ID",
            help="The console's (the audience). A secret goes in EVENTSTORE_OIDC_CLIENT_SECRET.",
        ),
    ] = None,
    oidc_scope: Annotated[
        str | None, typer.Option(metavar="SCOPES", help="What the console asks the issuer for.")
    ] = None,
    public_url: Annotated[
        str | None,
        typer.Option(metavar="URL", help="Where browsers reach this, if no header says so."),
    ] = None,
    metrics_port: options.MetricsPort = None,
    metrics_host: options.MetricsHost = None,
) -> None:
    """Serve the console and the HTTP API."""
    # Only the commands that serve pay for importing the server.
    from eventstore.cli.api_server import api_server

    listener = listen(host, port)
    settings = server_settings(
        key_file=key,
        checkpoint_every=checkpoint_every,
        log_reads=log_reads or None,
        oidc_issuer=oidc_issuer,
        oidc_audience=oidc_audience,
        oidc_roles=oidc_role or None,
        owner_claim=owner_claim,
        groups_claim=groups_claim,
        oidc_client_id=oidc_client_id,
        oidc_scope=oidc_scope,
        public_url=public_url,
        metrics_port=metrics_port,
        metrics_host=metrics_host,
    )
    server = api_server(settings)
    say(f"Serving on {base_url(listener)}")
    server.run([listener])
