"""An Alembic project. `schema/` is the schema, and `versions/` takes older stores to it."""
