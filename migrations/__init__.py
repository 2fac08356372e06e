"""Alembic migrations. Each revision runs the SQL files in its folder under `sql/`."""
