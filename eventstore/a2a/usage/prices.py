"""What a model call costs, by the prices that come with genai-prices. Nothing is downloaded."""

from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from functools import cache

from eventstore.model.document import Document

# The conventions' names that the library does not know.
_PROVIDERS = {"gcp.gen_ai": "google", "x_ai": "x-ai", "azure.ai.inference": "azure"}


@cache
def loading() -> Future[None]:
    """It takes a third of a second, which neither the event loop nor every start should pay."""
    thread = ThreadPoolExecutor(1, "eventstore-prices")
    loaded = thread.submit(_load)
    thread.shutdown(wait=False)
    return loaded


def priced(usage: Document) -> Document:
    """With its `cost` in US dollars, if its model has a price. Wait for `loading` first."""
    model, provider = usage.get("model", ""), usage.get("provider")
    provider = _PROVIDERS.get(provider or "", provider)
    # As in Google's "models/gemini-2.5-flash", and in a router's "ollama/deepseek-r1".
    prefix, _, name = model.partition("/")
    names = [(model, provider), (name, provider if prefix == "models" else prefix)]
    for named in (one for one in names if one[0]):
        # Whatever it raises, the tokens are to be recorded. And its zero may be no price at all.
        with suppress(Exception):
            if cost := _cost(usage, *named):
                return {**usage, "cost": cost}
    return usage


def _cost(usage: Document, model: str, provider: str | None) -> float:
    from genai_prices import Usage, calc_price

    tokens = Usage(
        input_tokens=usage["inputTokens"],
        output_tokens=usage["outputTokens"],
        cache_read_tokens=usage.get("cacheReadTokens", 0),
        cache_write_tokens=usage.get("cacheWriteTokens", 0),
    )
    return float(calc_price(tokens, model, provider_id=provider).total_price)


def _load() -> None:
    priced({"model": "gpt-4o", "inputTokens": 1, "outputTokens": 1})
