"""The task and context views: listing them, and rebuilding them from events."""
