from eventstore.log.archive.sql import SQL as READING
from eventstore.postgres.queries import load_queries

SQL = load_queries(__package__, {name: READING[name] for name in ("segment", "is_filed")})
