"""The stores of schemas 1 and 2.

Both were released with this number. So each revision up to 0013 passes over what is there already.
"""

from eventstore.postgres.revisions import downgrade as downgrade

revision = "0001"
down_revision = None


def upgrade() -> None:
    """A new store is made from `schema/`, and takes no revision."""
