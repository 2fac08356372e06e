-- What servers without a name left is now looked after by the servers of its task's card.
UPDATE eventstore.leases SET agent = coalesce(nullif(eventstore.agent_of(owner, task_id), ''), '(unnamed)') WHERE agent = '';
UPDATE eventstore.absences SET agent = coalesce(nullif(eventstore.agent_of(owner, task_id), ''), '(unnamed)') WHERE agent = '';
UPDATE eventstore.parked SET agent = coalesce(nullif(eventstore.agent_of(owner, task_id), ''), '(unnamed)') WHERE agent = '';
UPDATE eventstore.remote_children SET agent = coalesce(nullif(eventstore.agent_of(owner, task_id), ''), '(unnamed)') WHERE agent = '';
-- A webhook on a task that no agent has claimed keeps the empty name. Any server that sees the task delivers it.
UPDATE eventstore.webhooks SET agent = eventstore.agent_of(owner, task_id) WHERE agent = '';

-- Nobody would look after what such servers left from now on, so they may not start.
UPDATE eventstore.log SET oldest_code = 3;
