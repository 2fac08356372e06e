"""A connection for changing a distributed store behind its back."""

import re

import psycopg

_STATEMENT = re.compile(r"(?:\$\$.*?\$\$|[^;])+", re.DOTALL)
# For each group of an owner's shards: its node, and the number of each table's shard there.
_SHARDS = """
    SELECT nodename, nodeport, (
        SELECT json_object_agg(logicalrelid::text, shardid) FROM pg_dist_shard
        WHERE coalesce(shardminvalue = s.shardminvalue, true)
    )
    FROM pg_dist_shard s JOIN pg_dist_shard_placement USING (shardid)
    WHERE logicalrelid = 'eventstore.events'::regclass
"""


class Tamperer(psycopg.Connection):
    """A change that Citus refuses to plan, it makes in the shards, as their owner can."""

    def execute(self, query, params=None, **options):
        try:
            return super().execute(query, params, **options)
        except psycopg.errors.SyntaxError as error:
            if "multiple commands" not in str(error):
                raise
            return [self.execute(one) for one in _STATEMENT.findall(query) if one.strip()][-1]
        except psycopg.errors.FeatureNotSupported:
            if self.info.transaction_status or not query.startswith(("UPDATE", "DELETE", "INSERT")):
                raise
        shards = super().execute(_SHARDS)
        for host, port, ids in shards.fetchall():
            there = re.sub(
                r"(?<!::)eventstore\.\w+",
                lambda name, ids=ids: f"{name[0]}_{ids[name[0]]}" if name[0] in ids else name[0],
                query,
            )
            login = {"host": host, "port": port, "password": self.info.password}
            with psycopg.connect(self.info.dsn, **login) as node:
                node.execute("SET citus.enable_manual_changes_to_shards = on")
                node.execute(there, params)
        return None
