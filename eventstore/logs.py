"""The logger that users configure. No erasure reaches a log, so it is given no content."""

import logging

logger = logging.getLogger("eventstore")


def without_exception_text(record: logging.LogRecord) -> bool:
    """An exception's message may quote anything that its code had. Its type and stack stay."""
    if record.exc_info and (error := record.exc_info[1]):
        blank = type(type(error).__qualname__, (Exception,), {"__module__": type(error).__module__})
        record.exc_info = blank, blank().with_traceback(error.__traceback__), error.__traceback__
    return True


logger.addFilter(without_exception_text)
