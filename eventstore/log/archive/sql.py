from eventstore.postgres.queries import load_queries

SQL = load_queries(__package__)
