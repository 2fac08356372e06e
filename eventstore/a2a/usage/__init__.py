"""An agent's model and tool calls: from its spans, or from what it says of them."""
