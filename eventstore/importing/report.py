"""What an import did, assumed and skipped."""

from collections import Counter
from dataclasses import dataclass, field

from eventstore.errors import InvalidInputError

_EXAMPLES = 20
_CONTEXTS = 1000


@dataclass
class Report:
    file: str
    skip_invalid: bool = False
    events: int = 0
    already_here: int = 0
    refused: int = 0
    tasks: int = 0
    context_count: int = 0
    contexts: list[str] = field(default_factory=list)
    """The first of them."""
    assumed: Counter[str] = field(default_factory=Counter)
    skipped: Counter[str] = field(default_factory=Counter)
    invalid: list[str] = field(default_factory=list)
    """The first few of the frames that were skipped as invalid."""

    def count_context(self, context_id: str) -> None:
        self.context_count += 1
        if len(self.contexts) < _CONTEXTS:
            self.contexts.append(context_id)

    def reject(self, line: int, cause: object) -> None:
        message = f"{self.file}, line {line}: {str(cause).rstrip('.')}."
        if not self.skip_invalid:
            raise InvalidInputError(
                f"{message} Nothing of this file was stored; --skip-invalid imports the rest."
            )
        self.skipped["invalid frame"] += 1
        self.invalid += [message][: _EXAMPLES - len(self.invalid)]
