"""Index files by id and owner.

Every unique key of an owner's data includes the owner, so that the store can be sharded.
"""

from alembic import op

from eventstore.postgres.revisions import build_index
from eventstore.postgres.revisions import downgrade as downgrade

revision = "0002"
down_revision = "0001"
is_online = True


def upgrade() -> None:
    key = "SELECT indnatts FROM pg_index WHERE indexrelid = 'eventstore.files_pkey'::regclass"
    if op.get_bind().exec_driver_sql(key).scalar() == 1:
        build_index("files_by_id_and_owner", "eventstore.files (id, owner)", unique=True)
