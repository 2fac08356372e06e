"""What model calls took and cost. A call without a price is never shown as free."""

from eventstore.model.events import Record
from eventstore.model.formatting import count


class Spending(Record):
    model_calls: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    cost: float | None = None
    """In US dollars, of the calls that have a price. None if no call has."""
    unpriced_calls: int = 0

    @property
    def cost_text(self) -> str:
        return cost_text(self.cost, self.unpriced_calls)

    @property
    def spending_text(self) -> str:
        tokens = f"{count(self.input_tokens, 'token')} in and {self.output_tokens:,} out"
        return f"{count(self.model_calls, 'model call')}, {tokens}: {self.cost_text}"


def cost_text(cost: float | None, unpriced_calls: int) -> str:
    """Empty if there were no calls."""
    if cost is None:
        return "unpriced" if unpriced_calls else ""
    return dollars(cost) + (f" + {unpriced_calls:,} unpriced" if unpriced_calls else "")


def dollars(amount: float) -> str:
    if 0 < amount < 0.0001:
        return "<$0.0001"
    return f"${amount:.4f}".removesuffix("0").removesuffix("0") if amount < 1 else f"${amount:,.2f}"
