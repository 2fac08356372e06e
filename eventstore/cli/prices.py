"""`prices set`, `prices list` and `prices remove`."""

from typing import Annotated

import typer

from eventstore.cli import options
from eventstore.cli.connect import with_store
from eventstore.cli.terminal import answer, say, show_rows
from eventstore.model.costs import Spending
from eventstore.model.formatting import count
from eventstore.store.prices import Price, priced_text

commands = typer.Typer(
    help="Your own prices for models, in US dollars for a million tokens.", no_args_is_help=True
)

Model = Annotated[str, typer.Argument(metavar="MODEL", help="As `stats --by model` shows it.")]
Provider = Annotated[str | None, typer.Option(help="Only this provider's calls.")]
Agent = Annotated[str | None, typer.Option(help="Only the calls of this agent's tasks.")]
Cached = Annotated[float | None, typer.Option(metavar="USD", help="The default is --input.")]


@commands.command("set")
def set_it(
    model: Model,
    read: Annotated[float, typer.Option("--input", metavar="USD", help="For a million tokens.")],
    output: Annotated[float, typer.Option(metavar="USD", help="For a million tokens.")],
    cache_read: Cached = None,
    cache_write: Cached = None,
    provider: Provider = None,
    agent: Agent = None,
    as_json: options.Json = False,
) -> None:
    """Price a model's calls, also those that are already recorded."""
    price = with_store(
        lambda store: store.set_price(
            model,
            input=read,
            output=output,
            cache_read=cache_read,
            cache_write=cache_write,
            provider=provider,
            agent=agent,
        )
    )
    answer(price, [f"Set the price of {priced_text(model, provider, agent)}."], as_json=as_json)


@commands.command("list")
def list_them(as_json: options.Json = False) -> None:
    """List the prices that you have set."""
    prices = with_store(lambda store: store.prices())
    if prices and not as_json:
        headings = [name.replace("_", " ").upper() for name in Price.model_fields]
        show_rows(headings, [[_cell(value) for _, value in price] for price in prices])
        say("In US dollars for a million tokens.")
    else:
        answer(prices, ["No prices of your own."], as_json=as_json)


@commands.command()
def remove(
    model: Model, provider: Provider = None, agent: Agent = None, as_json: options.Json = False
) -> None:
    """Go back to the cost that was recorded with each call, if any."""
    price = with_store(lambda store: store.remove_price(model, provider=provider, agent=agent))
    answer(price, [f"Removed the price of {priced_text(model, provider, agent)}."], as_json=as_json)


def say_unpriced(spent: Spending) -> None:
    if spent.unpriced_calls:
        say(
            f"The cost leaves out {count(spent.unpriced_calls, 'call')} without a price. "
            "`eventstore prices set` gives a model one."
        )


def _cell(value: str | float | None) -> str:
    return f"{value:.12g}" if isinstance(value, float) else value or ""
