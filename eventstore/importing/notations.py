"""Recognizing A2A traffic in text that is not readable JSON, so that a warning can name it.

It goes by the keys that occur together. One alone, such as a task id in a log line, is no frame.
"""

import re
from collections import Counter
from collections.abc import Iterable

from eventstore.importing.report import Loss

METHOD = re.compile(
    r"message/(?:send|stream)|Send(?:Streaming)?Message|(?:Get|Cancel|SubscribeTo)Task|ListTasks"
    r"|tasks/(?:send|sendSubscribe|get|list|cancel|resubscribe)"
    r"|tasks/pushNotification(?:Config)?/\w+|\w+TaskPushNotificationConfigs?"
    r"|agent/getAuthenticatedExtendedCard|GetExtendedAgentCard"
)

# Any key of the first set, with any key of the second.
_TOGETHER = [
    (set(first.split()), set(second.split()))
    for first, second in (
        ("parts", "messageid artifactid artifact artifacts taskid contextid"),
        ("artifactid", "taskid contextid"),
        ("history artifacts", "contextid"),
        ("statusupdate artifactupdate", "taskid contextid state parts"),
    )
]
_BESIDE_A_STATE = {"taskid", "contextid", "sessionid", "final", "jsonrpc", "history", "artifacts"}
_KEY = re.compile(
    r"\b(jsonrpc|method|kind|role|[Pp]arts|[Ss]tat(?:e|us)|[Ff]inal|[Hh]istory|[Aa]rtifacts?"
    r"|(?:[Tt]ask|[Cc]ontext|[Ss]ession|[Mm]essage|[Aa]rtifact)(?:I[dD]|_id)"
    r"|(?:status|artifact)(?:Update|_update))"
    r"""((?:\\+"|&quot;|["'”])(?= ?:)|=|:| \{)"""
)
_VALUE = re.compile(
    r"""[\s:\\"'<]{0,12}(?:TASK_STATE_|ROLE_(?:USER|AGENT)|TaskStat(?:e\.|us\()|Role\.(?:user|agent)"""
    rf"""|(?:status|artifact)-update|(?:{METHOD.pattern})\\*["'])"""
)
# A2A 0.1 has frames with none of the ids above.
_OLD_SHAPE = re.compile(
    r"'status': \{'state': '(?:submitted|working|input-required|completed|canceled|failed)'"
    r"|'role': 'agent', 'parts': \["
)
# What Docker Compose, kubectl and container runtimes put before every line of a printout.
_MARGIN = re.compile(
    r"(?:[\w.-]+ +\| |\[[\w./-]+\] )?(?:\d{4}-\d\d-\d\dT[\d:.+Z-]+ (?:std(?:out|err) [FP] )?)?"
)
_COLOUR = re.compile(r"\x1b\[[0-9;]*m")
_CONSTRUCTOR = re.compile(r"[A-Z]\w+[(\[]")
_FIELD = re.compile(r'(?:- )?[a-z]\w*(?: \{|:| *: +(?:".*"|[\w.-]+))\s*$')
_OBJECT = re.compile(r'\{\s*"')
_NOTATIONS = {
    "'": Loss.PYTHON,
    "=": Loss.PYTHON,
    '"': Loss.FRAGMENT,
    "\\": Loss.ESCAPED,
    "&": Loss.ESCAPED,
    "”": Loss.OTHER_NOTATION,
}


def without_colours(text: str) -> str:
    return _COLOUR.sub("", text)


def without_margin(line: str) -> str:
    return _MARGIN.sub("", without_colours(line), count=1)


def may_hold_traffic(text: str) -> bool:
    """A quick test, which spares most of a log's strings a closer look."""
    return bool(_OBJECT.search(text) or _KEY.search(without_colours(text)))


def is_prose(text: str) -> bool:
    """A quick test, which spares most of a log's lines a closer look."""
    has_syntax = "{" in text or "(" in text or "':" in text or '":' in text
    is_record = "[" in text and "=" in text and _CONSTRUCTOR.search(text)
    return not (has_syntax or is_record or _FIELD.match(text.lstrip()))


def are_a2a_keys(names: Iterable[str]) -> bool:
    keys = {name.replace("_", "").lower() for name in names}
    if keys >= {"status", "state"} and keys & _BESIDE_A_STATE:
        return True
    return any(keys & first and keys & second for first, second in _TOGETHER)


def notation_of(text: str) -> Loss | None:
    """How the traffic in one piece of text is written, if it has any."""
    printout = Printout(0)
    printout.add(0, text)
    return printout.notation()


class Printout:
    """One line of text and those that continue it, as when pprint or protobuf prints a value."""

    def __init__(self, line: int) -> None:
        self.line = self._last_line = line
        self._open_brackets = 0
        self._keys: set[str] = set()
        self._marks: Counter[str] = Counter()
        """What follows the keys: a quote, an equals sign, a colon or a brace."""
        self._has_a2a_value = self._has_constructor = self._has_brace = False
        self._has_parenthesis = False

    @property
    def is_blank(self) -> bool:
        return not self._keys and self._open_brackets <= 0

    def continues_with(self, line: int, text: str) -> bool:
        if line == self._last_line:
            return True
        if text.startswith((" ", "\t", ")", "]", "}")):
            return self._open_brackets > 0 or self._is_fields
        return self._is_fields and line == self._last_line + 1 and bool(_FIELD.match(text))

    def add(self, line: int, text: str) -> None:
        text = without_colours(text)
        self._last_line = line
        self._open_brackets += sum(map(text.count, "([{")) - sum(map(text.count, ")]}"))
        self._has_brace |= "{" in text
        self._has_parenthesis |= "(" in text
        for key in _KEY.finditer(text):
            self._keys.add(key[1])
            self._marks[key[2][0]] += 1
            self._has_a2a_value |= bool(_VALUE.match(text, key.end()))
        if "'" in self._marks:
            self._has_a2a_value |= bool(_OLD_SHAPE.search(text))
        if "=" in self._marks:
            self._has_constructor |= bool(_CONSTRUCTOR.search(text))

    @property
    def _mark(self) -> str:
        return self._marks.most_common(1)[0][0] if self._marks else ""

    @property
    def _is_fields(self) -> bool:
        """Protobuf text and YAML have no brackets around the whole."""
        return self._mark in (":", " ")

    def notation(self) -> Loss | None:
        if not self._keys:
            return None
        mark = self._mark
        is_rpc = "jsonrpc" in self._keys and mark in "\"'\\"
        is_cut = mark == '"' and self._keys & {"taskId", "contextId", "artifactId"}
        if not (is_rpc or is_cut or self._has_a2a_value or are_a2a_keys(self._keys)):
            return None
        if mark == "=" and not self._has_constructor:
            return Loss.OTHER_NOTATION if self._has_brace else None
        if mark == "=" and not self._has_parenthesis:
            # A Java record.
            return Loss.OTHER_NOTATION
        if mark in _NOTATIONS:
            return _NOTATIONS[mark]
        if " " in self._marks:
            return Loss.PROTOBUF
        has_lines = self._last_line > self.line and are_a2a_keys(self._keys)
        return Loss.OTHER_NOTATION if self._has_brace or has_lines else None
