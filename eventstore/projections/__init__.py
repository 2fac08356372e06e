"""The task and context projections: listing them, and rebuilding them from events."""
