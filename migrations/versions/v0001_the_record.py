"""The log, its guards and its views."""

from pathlib import Path

from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    connection = op.get_bind().execution_options(no_parameters=True)
    for file in sorted((Path(__file__).parents[1] / "sql" / revision).glob("*.sql")):
        connection.exec_driver_sql(file.read_text(encoding="utf-8"))
