-- What servers without a name left is now looked after by the servers of its task's card.
UPDATE eventstore.leases SET agent = eventstore.agent_of(owner, task_id) WHERE agent = '';
UPDATE eventstore.absences SET agent = eventstore.agent_of(owner, task_id) WHERE agent = '';
UPDATE eventstore.parked SET agent = eventstore.agent_of(owner, task_id) WHERE agent = '';
UPDATE eventstore.remote_children SET agent = eventstore.agent_of(owner, task_id) WHERE agent = '';
UPDATE eventstore.webhooks SET agent = eventstore.agent_of(owner, task_id) WHERE agent = '';

-- Nobody would look after what such servers left from now on, so they may not start.
UPDATE eventstore.log SET oldest_code = 3;
