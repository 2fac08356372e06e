"""Index idempotency keys by owner."""

from eventstore.postgres.revisions import build_index
from eventstore.postgres.revisions import downgrade as downgrade

revision = "0003"
down_revision = "0002"
is_online = True


def upgrade() -> None:
    build_index(
        "payloads_idempotency_key", "eventstore.payloads (idempotency_key, owner)", unique=True
    )
