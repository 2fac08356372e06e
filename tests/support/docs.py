import ast
from pathlib import Path


async def run_example(page, number=1, /, **scope):
    """Run one of a page's Python blocks, and give its variables."""
    text = (Path(__file__).parents[2] / "docs" / page).read_text()
    source = text.split("```python\n")[number].split("```")[0]
    running = eval(compile(source, page, "exec", flags=ast.PyCF_ALLOW_TOP_LEVEL_AWAIT), scope)
    if running is not None:
        await running
    return scope
