"""Index the requests that have no agent's name by their cards."""

from eventstore.postgres.revisions import build_index
from eventstore.postgres.revisions import downgrade as downgrade

revision = "0006"
down_revision = "0005"
is_online = True


def upgrade() -> None:
    build_index(
        "events_unnamed_requests",
        """eventstore.events (owner, ((more -> 'agentCard' ->> 'name') COLLATE "C"))
        WHERE agent = '' AND type = 'request.received'""",
    )
