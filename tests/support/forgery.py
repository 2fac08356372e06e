"""What a superuser can do to make a changed log look whole."""

from tests.support.postgres import is_distributed, switch_guards_off, value


def rehash(sql):
    """Fresh digests, hashes, positions, tree and projections for whatever is left."""
    switch_guards_off(sql)
    sql.execute(
        "UPDATE eventstore.events e SET payload_size = octet_length(body), "
        "payload_digest = eventstore.digest('payload', salt, eventstore.bytes(body)) "
        "FROM eventstore.payloads p "
        "WHERE (p.context_id, p.owner, p.sequence) = (e.context_id, e.owner, e.sequence)"
    )
    for sequence in range(1, value(sql, "SELECT max(sequence) FROM eventstore.events") + 1):
        sql.execute(
            "UPDATE eventstore.events e SET hash = eventstore.event_hash(coalesce(("
            "  SELECT hash FROM eventstore.events b WHERE b.sequence = e.sequence - 1"
            "  AND (b.context_id, b.owner) = (e.context_id, e.owner)"
            "), (SELECT id FROM eventstore.log)), ROW(e.*)) WHERE sequence = %s",
            [sequence],
        )
    sql.execute("TRUNCATE eventstore.ledger, eventstore.tree, eventstore.unsealed")
    sql.execute("TRUNCATE eventstore.tasks, eventstore.contexts")
    events = (
        "SELECT sequence, owner, context_id FROM eventstore.events ORDER BY recorded_at, sequence"
    )
    sql.cursor().executemany(
        "INSERT INTO eventstore.unsealed OVERRIDING SYSTEM VALUE VALUES (%s, %s, %s, %s, %s)",
        [(n, event[0], *event) for n, event in enumerate(sql.execute(events).fetchall(), start=1)],
    )
    set_ledger_size(sql, 0)
    for _ in range(2):
        sql.execute("SELECT eventstore.seal(1000000, true)")
    refold(sql, "eventstore.events WHERE sequence = 1")


def set_ledger_size(sql, size):
    """A distributed store has it apart from the ledger's rows."""
    if is_distributed(sql):
        sql.execute("UPDATE eventstore.ledger_head SET size = %s, settled = %s", [size, size])


def refold(sql, events, given=None):
    for place in sql.execute(f"SELECT owner, context_id FROM {events}", given).fetchall():
        sql.execute("SELECT eventstore.refold_context(%s, %s)", place)


def remove(sql, condition, tables=("payloads", "ledger", "events")):
    switch_guards_off(sql)
    for table in tables:
        sql.execute(
            f"DELETE FROM eventstore.{table} WHERE (context_id, owner, sequence) IN "
            f"(SELECT context_id, owner, sequence FROM eventstore.events WHERE {condition})"
        )


def forge_event(sql, changes, *, position):
    """A changed copy of the last event of context c, chained to it, with projections to match."""
    switch_guards_off(sql)
    last = "WHERE context_id = 'c' AND sequence = 6"
    sql.execute(f"CREATE TEMP TABLE forged AS SELECT * FROM eventstore.events {last}")
    sql.execute(f"UPDATE forged SET {changes}")
    sql.execute(
        "UPDATE forged f SET hash = eventstore.event_hash(hash, f::text::eventstore.events)"
    )
    sql.execute("INSERT INTO eventstore.events SELECT * FROM forged")
    if position is not None:
        sql.execute(
            "INSERT INTO eventstore.payloads SELECT f.sequence, f.version, p.owner, p.context_id, "
            "p.task_id, salt, 'forged', NULL, NULL, body "
            f"FROM forged f, (SELECT * FROM eventstore.payloads {last}) p"
        )
        sql.execute(
            "INSERT INTO eventstore.ledger SELECT %s, sequence, owner, context_id FROM forged",
            [position],
        )
        if position > 0:
            set_ledger_size(sql, position + 1)
    refold(sql, "forged")


def backdate(sql, context_id, by):
    """A context that no checkpoint has yet is moved in time, with its hashes and projections."""
    switch_guards_off(sql)
    ours = "context_id = %(context_id)s"
    given = {"context_id": context_id, "by": by}
    sql.execute(
        f"UPDATE eventstore.events SET recorded_at = recorded_at + %(by)s::interval WHERE {ours}",
        given,
    )
    rows = sql.execute(f"SELECT sequence FROM eventstore.events WHERE {ours} ORDER BY 1", given)
    for (sequence,) in rows.fetchall():
        sql.execute(
            "UPDATE eventstore.events e SET hash = eventstore.event_hash(coalesce(("
            f"  SELECT hash FROM eventstore.events WHERE {ours} AND sequence = e.sequence - 1"
            f"), (SELECT id FROM eventstore.log)), ROW(e.*)) WHERE {ours} AND sequence = "
            f"{sequence}",
            given,
        )
    refold(sql, f"eventstore.events WHERE {ours} AND sequence = 1", given)
