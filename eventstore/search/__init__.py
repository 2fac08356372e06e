"""Full-text search: a projection of each task's words, and the queries on it."""
