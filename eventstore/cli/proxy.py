"""`proxy`."""

import asyncio
import logging
from datetime import timedelta
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import typer

from eventstore.capacity.offload import favor_the_event_loop
from eventstore.cli import options
from eventstore.cli.connect import server_settings
from eventstore.cli.filters import flag
from eventstore.cli.terminal import one_line, say
from eventstore.listening import allow_open_files, base_url, listen
from eventstore.model.limits import MAX_STREAMS, MAX_VALUES, TURN_BYTES
from eventstore.model.times import parse_short_duration

commands = typer.Typer()

Names = list[str] | None
Duration = timedelta | None

# Each stream takes a connection on either side.
_OPEN_FILES = 65_536
# A load balancer answers 502 if it reuses a connection just as that is closed. Some keep one 600 s.
_IDLE_SECONDS = 650


@commands.command()
def proxy(
    upstream: Annotated[str, typer.Option(metavar="URL", help="The agent: A2A 1.0 or 0.3.")],
    agent: Annotated[
        str | None, typer.Option(help="Its name in the record. The default is NAME@ADDRESS.")
    ] = None,
    host: Annotated[str, typer.Option(help="0.0.0.0 is every address.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535)] = 8080,
    url: Annotated[
        str | None, typer.Option("--url", metavar="URL", help="Where clients reach the proxy.")
    ] = None,
    credential_header: Annotated[
        Names, typer.Option(metavar="NAME", help="One that the card does not name. Repeatable.")
    ] = None,
    owner_header: Annotated[
        str | None, typer.Option(metavar="NAME", help="Where a gateway in front names the owner.")
    ] = None,
    oidc_issuer: options.OidcIssuer = None,
    oidc_audience: options.OidcAudience = None,
    owner_claim: Annotated[
        str | None, typer.Option(metavar="NAME", help="The claim that names the owner (sub).")
    ] = None,
    service_credential_file: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="A token with which to poll and cancel callers' tasks."),
    ] = None,
    trust_network: Annotated[
        bool, typer.Option("--trust-network", help="All who can reach the proxy are trusted.")
    ] = False,
    webhook_host: Annotated[
        Names, typer.Option(metavar="HOST", help="A private one that may be called. Repeatable.")
    ] = None,
    timeout: Annotated[
        Duration, options.duration(help="Wait this long for an agent that makes no progress (15m).")
    ] = None,
    time_limit: Annotated[
        Duration, options.duration(help="Cancel a task that works this long (1h). 0s for never.")
    ] = None,
    cancel_on_disconnect: Annotated[
        Duration, options.duration(help="Cancel a task whose client has been away this long.")
    ] = None,
    retry_window: Annotated[
        Duration,
        options.duration(
            help="Join a repeated message, whatever its id (10m for a UUID). 0s: never."
        ),
    ] = None,
    flush_interval: Annotated[
        Duration,
        options.duration(
            parse=parse_short_duration,
            help="A token may wait this long for more (125ms). 0s for never.",
        ),
    ] = None,
    lease: Annotated[
        Duration, options.duration(help="Take over a dead proxy's tasks after this long (5s).")
    ] = None,
    drain: Annotated[
        Duration, options.duration(help="On SIGTERM, let running turns finish this long (25s).")
    ] = None,
    max_streams: Annotated[
        int, typer.Option(min=1, help="Open at once. Some more are kept for owners with few.")
    ] = MAX_STREAMS,
    max_values: Annotated[
        int, typer.Option(min=10_000, help="JSON values in one request. More hold up others.")
    ] = MAX_VALUES,
    turn_memory: Annotated[
        int, typer.Option(min=1, metavar="MIB", help="What one owner's running turns may hold.")
    ] = TURN_BYTES // 2**20,
    metrics_port: options.MetricsPort = None,
    metrics_host: options.MetricsHost = None,
) -> None:
    """Put the store in front of any A2A agent, with no change to its code."""
    # The SDK takes long to import.
    import uvicorn

    from eventstore.hosting import HTTP_PARSER
    from eventstore.proxy.server import Proxy, open_proxy
    from eventstore.proxy.starting import Starting

    times = {"timeout": timeout, "lease": lease, "cancel_on_disconnect": cancel_on_disconnect}
    for name, given in times.items():
        if given == timedelta(0):
            raise typer.BadParameter("It must be more than zero.", param_hint=flag(name))
    times |= {
        "time_limit": time_limit,
        "retry_window": retry_window,
        "flush_interval": flush_interval,
    }
    seconds: dict[str, Any] = {
        k: t.total_seconds() or None for k, t in times.items() if t is not None
    }
    seconds |= {} if drain is None else {"drain": drain.total_seconds()}
    listener = listen(host, port)
    opening = partial(
        open_proxy,
        upstream,
        server_settings(metrics_port=metrics_port, metrics_host=metrics_host),
        listening_at=base_url(listener),
        url=url,
        agent=agent,
        credential_headers=credential_header or (),
        owner_header=owner_header,
        oidc_issuer=oidc_issuer,
        oidc_audience=oidc_audience,
        owner_claim=owner_claim,
        service_credential_file=service_credential_file,
        trust_network=trust_network,
        webhook_hosts=webhook_host or (),
        max_streams=max_streams,
        max_values=max_values,
        turn_memory=turn_memory * 2**20,
        **seconds,
    )
    allow_open_files(_OPEN_FILES)
    favor_the_event_loop()
    logging.basicConfig(format="%(asctime)s %(levelname)s %(name)s: %(message)s")

    def on_ready(opened: Proxy) -> None:
        say(one_line(f"Point clients at {opened.url} (agent {opened.agent} in the record)"))

    def stop() -> None:
        server.should_exit = True

    app = Starting(opening, on_ready, stop)
    server = uvicorn.Server(
        uvicorn.Config(
            app,
            http=HTTP_PARSER,
            log_config=None,
            access_log=False,
            timeout_keep_alive=_IDLE_SECONDS,
        )
    )
    asyncio.run(server.serve([listener]))
    if app.error is not None:
        raise app.error
