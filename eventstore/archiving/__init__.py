"""Moving old history to the archive, erasing from it, and verifying it. `log.archive` reads it."""
