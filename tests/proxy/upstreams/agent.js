// The scripted agent's simpler steps, on the JavaScript SDK and its in-memory store.

import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';

import { AGENT_CARD_PATH, AgentCard, Message, Task, TaskArtifactUpdateEvent, TaskStatusUpdateEvent } from '@a2a-js/sdk';
import { AgentEvent, DefaultRequestHandler, InMemoryTaskStore } from '@a2a-js/sdk/server';
import { agentCardHandler, jsonRpcHandler, UserBuilder } from '@a2a-js/sdk/server/express';
import express from 'express';

const contexts = new Map();
const wakers = new Map();
const saying = (text, ids) => ({ messageId: randomUUID(), role: 'ROLE_AGENT', parts: [{ text }], ...ids });

function setStatus(bus, ids, name, text) {
  const state = `TASK_STATE_${name.toUpperCase().replace('-', '_')}`;
  const status = { state, timestamp: new Date().toISOString(), message: text ? saying(text, ids) : undefined };
  bus.publish(AgentEvent.statusUpdate(TaskStatusUpdateEvent.fromJSON({ ...ids, status })));
}

const agent = {
  async execute({ taskId, contextId, userMessage, task }, bus) {
    const ids = { taskId, contextId };
    contexts.set(taskId, contextId);
    let append = Boolean(task?.artifacts.length);
    const chunk = (text) => {
      const artifact = { artifactId: 'a', parts: [{ text }] };
      bus.publish(AgentEvent.artifactUpdate(TaskArtifactUpdateEvent.fromJSON({ ...ids, artifact, append })));
      append = true;
    };
    // This SDK wants every turn to open with the Task.
    if (task) bus.publish(AgentEvent.task(task));
    for (const step of JSON.parse(userMessage.parts[0].content.value)) {
      const [verb, ...words] = step.split(' ');
      const rest = words.join(' ');
      if (verb === 'task') {
        bus.publish(AgentEvent.task(Task.fromJSON({ id: taskId, contextId, status: { state: 'TASK_STATE_SUBMITTED' } })));
      } else if (verb === 'chunk') chunk(rest);
      else if (verb === 'related') chunk(userMessage.referenceTaskIds.join(','));
      else if (verb === 'reply') bus.publish(AgentEvent.message(Message.fromJSON(saying(rest, { contextId }))));
      else if (verb === 'sleep') await sleep(1000 * rest);
      else if (verb === 'hang') await new Promise((wake) => wakers.set(taskId, wake));
      else if (verb === 'raise') throw new Error(rest);
      else setStatus(bus, ids, verb, rest);
    }
  },

  async cancelTask(taskId, bus) {
    setStatus(bus, { taskId, contextId: contexts.get(taskId) }, 'canceled');
    wakers.get(taskId)?.();
  },
};

const app = express();
const server = app.listen(0, '127.0.0.1');
await once(server, 'listening');
const url = `http://127.0.0.1:${server.address().port}`;
const card = AgentCard.fromJSON({
  name: 'scripted',
  description: 'scripted',
  version: '1',
  supportedInterfaces: [{ url: `${url}/a2a`, protocolBinding: 'JSONRPC', protocolVersion: '1.0' }],
  capabilities: { streaming: true },
  defaultInputModes: ['text/plain'],
  defaultOutputModes: ['text/plain'],
  skills: [{ id: 's', name: 's', description: 's', tags: ['s'] }],
});
const requestHandler = new DefaultRequestHandler(card, new InMemoryTaskStore(), agent);
app.use(`/${AGENT_CARD_PATH}`, agentCardHandler({ agentCardProvider: requestHandler }));
app.use('/a2a', jsonRpcHandler({ requestHandler, userBuilder: UserBuilder.noAuthentication }));
console.log(url);
