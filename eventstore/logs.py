"""The logger that users configure."""

import logging

logger = logging.getLogger("eventstore")
