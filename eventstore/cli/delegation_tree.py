"""A delegation tree in a terminal."""

from collections.abc import Sequence

from rich.text import Text

from eventstore.audit.delegation_tree import TreeNode
from eventstore.cli.terminal import one_line, say, state_colour
from eventstore.model.formatting import count, state_sign

_DEEPEST = 12


def show_tree(nodes: Sequence[TreeNode], limit: int | None = None) -> None:
    for node in nodes[:limit]:
        indent = "  " * min(node.depth, _DEEPEST) + (f"{node.depth} " * (node.depth > _DEEPEST))
        facts = [
            node.agent and f"run by {node.agent}",
            "elsewhere" if node.remote else f"in context {node.context_id}",
            "plain link" if node.depth and not node.cascade else "",
        ]
        say(
            Text.assemble(
                indent + ("└ " if node.depth else ""),
                one_line(node.task_id or "(no id)"),
                (
                    f"  {state_sign(node.state or '')} {node.summary}",
                    f"bold {state_colour(node.state)}" if node.state else "bold",
                ),
                (one_line(f"  {', '.join(filter(None, facts))}"), "dim"),
            )
        )
    if limit is not None and len(nodes) > limit:
        say(Text(f"({count(len(nodes) - limit, 'more task')}: use --full)", "dim"))
