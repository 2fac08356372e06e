"""Index the notes."""

from eventstore.postgres.revisions import build_index
from eventstore.postgres.revisions import downgrade as downgrade

revision = "0005"
down_revision = "0004"
is_online = True


def upgrade() -> None:
    build_index("events_notes", "eventstore.events (recorded_at) WHERE type = 'note'")
