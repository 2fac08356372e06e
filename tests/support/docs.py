import ast
from pathlib import Path


async def run_example(page, **scope):
    """Run a page's first Python block, and give its variables."""
    text = (Path(__file__).parents[2] / "docs" / page).read_text()
    source = text.split("```python\n")[1].split("```")[0]
    await eval(compile(source, page, "exec", flags=ast.PyCF_ALLOW_TOP_LEVEL_AWAIT), scope)
    return scope
