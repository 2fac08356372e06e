"""Parsing a VCR cassette that is written in YAML."""

from collections.abc import Iterator
from itertools import count
from typing import Any

import yaml

from eventstore.errors import InvalidInputError
from eventstore.importing.recordings import CASSETTE_KEYS, Exchange, interaction
from eventstore.model.limits import MAX_DEPTH

# vcrpy writes aliases for headers that repeat, so some growth is ordinary.
_MOST_GROWTH = 10
_SMALL = 100_000


class _Loader(getattr(yaml, "CSafeLoader", yaml.SafeLoader)):  # type: ignore[misc]
    """Recorders tag values with their own language's types. None of those is ever built."""

    def construct_foreign(self, node: yaml.Node) -> Any:
        return node.value if isinstance(node, yaml.ScalarNode) else None


_Loader.add_constructor(None, _Loader.construct_foreign)
_Loader.add_constructor("!binary", _Loader.construct_yaml_binary)


def exchanges(text: str, name: str) -> Iterator[Exchange]:
    try:
        _check_size(text, name)
        numbers = count(1)
        for document in yaml.compose_all(text, _Loader):
            for node in _interactions(document):
                place = f"interaction {next(numbers)} at line {node.start_mark.line + 1}"
                yield interaction(place, _Loader("").construct_document(node))
    except InvalidInputError:
        raise
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        cause = ", ".join(filter(None, (error.context, error.problem)))
        raise _refusal(f"{name}, line {line}", cause) from None
    except yaml.reader.ReaderError as error:
        line = text.encode()[: error.position].count(b"\n") + 1
        raise _refusal(f"{name}, line {line}", error.reason) from None
    except (ValueError, LookupError, AttributeError, RecursionError):
        # PyYAML's own failures, for such as `2025-13-45` or `!!int x`.
        raise _refusal(name, "a value is not of the type that it looks like") from None


def _refusal(place: str, cause: str | None) -> InvalidInputError:
    return InvalidInputError(
        f"{place}: the cassette's YAML cannot be read ({cause}). Nothing of this file was stored; "
        "mend it, or record it again."
    )


def _interactions(document: yaml.Node) -> Iterator[yaml.Node]:
    """From nodes, since cassettes that were joined repeat a key, of which a dict would keep one."""
    for key, listed in document.value if isinstance(document, yaml.MappingNode) else ():
        if key.value in CASSETTE_KEYS and isinstance(listed, yaml.SequenceNode):
            yield from listed.value


def _check_size(text: str, name: str) -> None:
    """Before anything is built: deep nesting crashes libyaml, and aliases multiply."""
    limit = max(len(text) * _MOST_GROWTH, _SMALL)
    size = 0
    sizes: dict[str | None, int] = {}
    opened: list[tuple[str | None, int]] = []
    for event in yaml.parse(text, _Loader):
        problem = None
        if isinstance(event, yaml.ScalarEvent):
            sizes[event.anchor] = len(event.value) + 1
            size += sizes[event.anchor]
        elif isinstance(event, yaml.CollectionStartEvent):
            opened.append((event.anchor, size))
            size += 1
            if len(opened) > MAX_DEPTH:
                problem = f"it is nested more than {MAX_DEPTH} levels deep"
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, before = opened.pop()
            sizes[anchor] = size - before
        elif isinstance(event, yaml.AliasEvent):
            size += sizes.get(event.anchor, 0)
            if event.anchor not in sizes:
                problem = "an alias has no anchor, or is inside its own"
            elif size > limit:
                problem = f"its aliases make it more than {_MOST_GROWTH} times as large"
        if problem:
            line = event.start_mark.line + 1 if event.start_mark else 1
            raise _refusal(f"{name}, line {line}", problem)
