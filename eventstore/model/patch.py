"""The difference between two snapshots of a task, at about the size of what changed.

A patch is a list of steps. Each has a `path` of keys and indexes, and one of:

    set: value            put a value there
    unset: true           remove the key
    extend: text          add text to the end of a string
    splice: [at, count], add: [...]     replace `count` items of a list, from `at`

JSON Patch has no step that extends a string, so a growing answer would be stored whole each time.
"""

from typing import Any

from eventstore.model.document import Document, same

Path = list[str | int]


def diff(before: Document, after: Document) -> list[Document]:
    return _diff_objects(before, after, [])


def apply_patch(task: Document, patch: list[Document]) -> Document:
    """The patched task. Containers along each path are copied; `task` is left as it is."""
    for step in patch:
        task = _apply(task, step["path"], step)
    return task


def _apply(value: Any, path: Path, step: Document) -> Any:
    if not path:
        if "extend" in step:
            return value + step["extend"]
        at, count = step["splice"]
        return [*value[:at], *step["add"], *value[at + count :]]
    key, rest = path[0], path[1:]
    copy = value.copy()
    if not rest and "set" in step:
        copy[key] = step["set"]
    elif not rest and "unset" in step:
        copy.pop(key, None)
    else:
        copy[key] = _apply(value[key], rest, step)
    return copy


def _diff(before: Any, after: Any, path: Path) -> list[Document]:
    if same(before, after):
        return []
    # New bytes come with their name and type, so that the event alone says what file it has.
    is_part = path[-2:-1] == ["parts"] and isinstance(before, dict) and isinstance(after, dict)
    if is_part and before.get("raw") != after.get("raw"):
        return [{"path": path, "set": after}]
    # A status or a message is never edited, only replaced: the audit shows each as it was sent.
    if isinstance(before, dict) and isinstance(after, dict) and path != ["status"]:
        return _diff_objects(before, after, path)
    if isinstance(before, list) and isinstance(after, list):
        if path == ["history"]:
            return _diff_history(before, after)
        return _diff_lists(before, after, path)
    is_text = path[-1] == "text" and isinstance(before, str) and isinstance(after, str)
    if is_text and after.startswith(before):
        return [{"path": path, "extend": after[len(before) :]}]
    return [{"path": path, "set": after}]


def _diff_objects(before: Document, after: Document, path: Path) -> list[Document]:
    steps = [{"path": [*path, key], "unset": True} for key in before if key not in after]
    for key, value in after.items():
        if key in before:
            steps += _diff(before[key], value, [*path, key])
        else:
            steps.append({"path": [*path, key], "set": value})
    return steps


def _diff_lists(before: list[Any], after: list[Any], path: Path) -> list[Document]:
    shared = min(len(before), len(after))
    start = common_prefix(before, after)
    tail = common_prefix(before[start:][::-1], after[start:][::-1])
    end = shared - tail
    steps = [step for i in range(start, end) for step in _diff(before[i], after[i], [*path, i])]
    if len(before) != len(after):
        added = after[end : len(after) - tail]
        steps.append({"path": path, "splice": [end, len(before) - shared], "add": added})
    return steps


def _diff_history(before: list[Any], after: list[Any]) -> list[Document]:
    # Servers that keep only the latest messages drop some from the front.
    first = next((i for i, message in enumerate(before) if after and same(message, after[0])), 0)
    kept = common_prefix(before[first:], after)
    steps: list[Document] = []
    if first:
        steps.append({"path": ["history"], "splice": [0, first], "add": []})
    dropped = len(before) - first - kept
    if dropped or kept < len(after):
        steps.append({"path": ["history"], "splice": [kept, dropped], "add": after[kept:]})
    return steps


def common_prefix(a: list[Any], b: list[Any]) -> int:
    shared = min(len(a), len(b))
    if same(a[:shared], b[:shared]):
        return shared
    return next(i for i in range(shared) if not same(a[i], b[i]))
