"""Hand what servers without a name have left to the servers of its task's card."""

from alembic import op

from eventstore.postgres.revisions import downgrade as downgrade
from eventstore.postgres.revisions import lock_store

revision = "0015"
down_revision = "0014"


def upgrade() -> None:
    lock_store()
    for table in ("leases", "absences", "parked", "remote_children", "webhooks"):
        # Any server that sees a task which no agent has claimed delivers its webhooks.
        otherwise = "" if table == "webhooks" else "(unnamed)"
        op.execute(f"""
            UPDATE eventstore.{table} w SET agent = coalesce((
                SELECT more -> 'agentCard' ->> 'name' FROM eventstore.events
                WHERE task_id = w.task_id AND owner = w.owner AND version IS NULL
                  AND type = 'request.received' AND more -> 'agentCard' ->> 'name' <> ''
                ORDER BY sequence LIMIT 1
            ), '{otherwise}')
            WHERE agent = ''
        """)
