-- Postgres lets everyone run a new function. These write with their owner's rights.
REVOKE EXECUTE ON FUNCTION eventstore.append, eventstore.refold FROM PUBLIC;
