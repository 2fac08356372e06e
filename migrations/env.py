"""Alembic's entry point. `eventstore migrate` hands it a connection that holds the lock."""

from alembic import context

context.configure(
    connection=context.config.attributes["connection"], version_table_schema="eventstore"
)
with context.begin_transaction():
    context.run_migrations()
