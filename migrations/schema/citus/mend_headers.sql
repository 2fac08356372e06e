-- The end of `mend_dump.sql`, once there are functions again.

SELECT eventstore.refold_context(owner, context_id) FROM eventstore.cut_contexts;

DROP TABLE eventstore.cut_contexts;
