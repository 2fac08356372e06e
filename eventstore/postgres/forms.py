"""One text of SQL in two forms: for plain Postgres, and for a store that is distributed over Citus.

Where the two must differ, they stand side by side, with the reason:

    -- if distributed: the reason
    ...
    -- else
    ...
    -- end if

The `else` and its lines may be left out.
"""

import re

_CHOICE = re.compile(
    r"^ *-- if distributed: .+?\n(?P<distributed>.*?)"
    r"(?:^ *-- else\n(?P<plain>.*?))?^ *-- end if$\n?",
    re.MULTILINE | re.DOTALL,
)
_SET_FUNCTION = re.compile(r"LANGUAGE sql STABLE\b([^;$]*?)\nBEGIN ATOMIC\n(.*?)\nEND;", re.DOTALL)
_READING_FUNCTION = re.compile(r"LANGUAGE plpgsql\b(?! IMMUTABLE)")
_SET_READER = re.compile(r"(RETURNS (?:TABLE|SETOF)[^;$]*?LANGUAGE plpgsql) STABLE")
# On a shard, a function's own queries go through Citus again. It needs their values to plan most.
# Of the rest, Citus 13.2 keeps another copy of a generic plan each time, until memory runs out.
_SETTINGS = (
    "SET citus.allow_nested_distributed_execution = on SET plan_cache_mode = force_custom_plan"
)


def form_of(text: str, *, distributed: bool) -> str:
    text = _CHOICE.sub(lambda both: both["distributed" if distributed else "plain"] or "", text)
    # Citus may keep a subquery's rows in a file, which needs a column.
    return re.sub(r"(EXISTS \(\s*SELECT) FROM", r"\1 1 FROM", text) if distributed else text


def functions_in(text: str, *, distributed: bool) -> str:
    """The same for a file of the schema, whose functions all need the same changes on Citus."""
    text = form_of(text, distributed=distributed)
    if not distributed:
        return text
    # Postgres plans an SQL function as part of its caller's query, where Citus does not see its
    # tables.
    text = _SET_FUNCTION.sub(
        r"LANGUAGE plpgsql STABLE\1 AS $$\n#variable_conflict use_column\n"
        r"BEGIN RETURN QUERY\n\2\nEND $$;",
        text,
    )
    # Citus sends a function in FROM to the shards only if it is immutable. No set is ever folded
    # into a plan.
    text = _SET_READER.sub(rf"\1 IMMUTABLE {_SETTINGS}", text)
    text = _READING_FUNCTION.sub(rf"\g<0> {_SETTINGS}", text)
    return text.replace("SET plan_cache_mode = force_generic_plan\n", "")
