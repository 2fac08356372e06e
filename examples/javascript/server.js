// An A2A server on the store's HTTP API: an agent that says your words back, slowly.
//
//     npm install
//     export EVENTSTORE_TOKEN=$(eventstore token create --role writer)
//     EVENTSTORE_URL=http://127.0.0.1:8000 node server.js 9000

import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';

import { AGENT_CARD_PATH, AgentCard, Task, TaskArtifactUpdateEvent, TaskStatusUpdateEvent } from '@a2a-js/sdk';
import { AgentEvent } from '@a2a-js/sdk/server';
import { agentCardHandler, jsonRpcHandler, UserBuilder } from '@a2a-js/sdk/server/express';
import express from 'express';

import { HttpTaskStore, StoreRequestHandler } from './task-store.js';

const slowEcho = {
  async execute({ taskId, contextId, userMessage }, bus, signal) {
    const status = (state) => ({ state, timestamp: new Date().toISOString() });
    const text = userMessage.parts.map(({ content }) => (content?.$case === 'text' ? content.value : ''));
    const words = text.join(' ').match(/\S+/g) ?? [];
    signal.addEventListener('abort', () => console.log(`Stopped working on ${taskId}`));

    bus.publish(AgentEvent.task(Task.fromJSON({ id: taskId, contextId, status: status('TASK_STATE_WORKING') })));
    for (const [number, word] of words.entries()) {
      await sleep(250, undefined, { signal });
      const artifact = { artifactId: 'echo', parts: [{ text: `${word} ` }] };
      const chunk = { taskId, contextId, artifact, append: number > 0 };
      bus.publish(AgentEvent.artifactUpdate(TaskArtifactUpdateEvent.fromJSON(chunk)));
    }
    const done = { taskId, contextId, status: status('TASK_STATE_COMPLETED') };
    bus.publish(AgentEvent.statusUpdate(TaskStatusUpdateEvent.fromJSON(done)));
  },
};

const { EVENTSTORE_URL: storeUrl = 'http://127.0.0.1:8000', EVENTSTORE_TOKEN: token } = process.env;
if (!token) {
  console.error('Set EVENTSTORE_TOKEN. `eventstore token create --role writer` makes one.');
  process.exit(2);
}

const app = express();
const server = app.listen(Number(process.argv[2] ?? 9000), '127.0.0.1');
await once(server, 'listening');
const url = `http://127.0.0.1:${server.address().port}`;

const description = 'Says your words back, slowly.';
const card = AgentCard.fromJSON({
  name: 'echo',
  description,
  version: '1',
  supportedInterfaces: [{ url, protocolBinding: 'JSONRPC', protocolVersion: '1.0' }],
  capabilities: { streaming: true },
  defaultInputModes: ['text/plain'],
  defaultOutputModes: ['text/plain'],
  skills: [{ id: 'echo', name: 'Echo', description, tags: ['example'] }],
});
const requestHandler = new StoreRequestHandler(card, new HttpTaskStore({ url: storeUrl, token }), slowEcho);
app.use(`/${AGENT_CARD_PATH}`, agentCardHandler({ agentCardProvider: requestHandler }));
app.use(jsonRpcHandler({ requestHandler, userBuilder: UserBuilder.noAuthentication }));
console.log(`Listening on ${url}`);
