from eventstore.postgres.queries import load_queries
from eventstore.projections import sql as lists

SQL = load_queries(__package__, lists.SQL)
