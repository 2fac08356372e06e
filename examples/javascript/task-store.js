// A TaskStore for @a2a-js/sdk on the store's HTTP API, and a request handler that obeys cancels
// from anywhere.

import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';

import { Task, TaskState, taskStateFromJSON, taskStateToJSON } from '@a2a-js/sdk';
import { RequestMalformedError, TaskNotCancelableError, TaskNotFoundError } from '@a2a-js/sdk/errors';
import { AgentEvent, DefaultRequestHandler } from '@a2a-js/sdk/server';

const ATTEMPTS = 7;
const ANSWER_MILLISECONDS = 35_000;
const RECONNECT_MILLISECONDS = 250;
const TERMINAL = new Set([
  TaskState.TASK_STATE_COMPLETED,
  TaskState.TASK_STATE_CANCELED,
  TaskState.TASK_STATE_FAILED,
  TaskState.TASK_STATE_REJECTED,
]);

/** The store's refusal. Its `code` is stable. */
export class StoreError extends Error {
  constructor({ status, code, detail }) {
    super(detail);
    Object.assign(this, { name: 'StoreError', status, code });
  }
}

export class HttpTaskStore {
  #url;
  #authorization;
  #ownerOf;
  #agent;
  #cardName;
  // The SDK saves the very object that it loaded, so that tells which version it changed.
  #loaded = new WeakMap();
  // The ids of the tasks that each call has saved.
  #saved = new WeakMap();

  /** With a token for one owner, `ownerOf` must give that owner. */
  constructor({ url, token, agent, ownerOf = (context) => context.user?.userName ?? '' }) {
    this.#url = url.replace(/\/+$/, '');
    this.#authorization = `Bearer ${token}`;
    this.#ownerOf = ownerOf;
    this.#agent = agent;
  }

  get agent() {
    return this.#agent || this.#cardName || '(unnamed)';
  }

  /** Unless it was given an `agent`, the store goes by this card's name. */
  serve({ name }) {
    if (!this.#agent && this.#cardName && this.#cardName !== name) {
      throw new Error(`This store has the tasks of ${this.#cardName}. Make another for ${name}.`);
    }
    this.#cardName = name;
  }

  /** A task that is hidden, or another agent's, is not found. */
  async load(taskId, context) {
    try {
      const { body, headers } = await this.#call('GET', pathOf(taskId), context);
      const agent = decodeURIComponent(headers.get('Task-Agent') ?? '');
      if (![this.agent, ''].includes(agent) || headers.get('Task-Hidden') === 'true') {
        // Given nothing, the SDK would pass on the agent's events without saving them.
        if (this.#saved.get(context)?.has(taskId)) throw new TaskNotFoundError(`Task not found: ${taskId}`);
        return undefined;
      }
      const task = Task.fromJSON(body);
      const ended = TERMINAL.has(task.status?.state) ? structuredClone(task) : undefined;
      this.#loaded.set(task, { etag: headers.get('ETag'), agent, ended });
      return task;
    } catch (error) {
      if (error.code === 'task-not-found') return undefined;
      throw error;
    }
  }

  /** If the task has ended, the store records a refused write, and `task` becomes what is stored. */
  async save(task, context) {
    const loaded = this.#loaded.get(task);
    const { etag, ended } = loaded ?? {};
    if (ended && isEcho(task, ended)) return void Object.assign(task, structuredClone(ended));
    // A task that was stored under no name goes on under none.
    const stored = loaded ?? this.#loaded.get(await this.load(task.id, context));
    const agent = stored?.agent ?? this.agent;
    try {
      const saved = await this.#call('PUT', pathOf(task.id), context, {
        query: { agent },
        body: Task.toJSON(task),
        headers: etag && { 'If-Match': etag },
      });
      this.#loaded.set(task, { etag: saved.headers.get('ETag'), agent });
      this.#saved.set(context, (this.#saved.get(context) ?? new Set()).add(task.id));
    } catch (error) {
      if (error.code === 'task-hidden') throw new TaskNotFoundError(`Task not found: ${task.id}`);
      if (error.code !== 'task-finished') throw error;
      // To throw would end the client's stream with an error, and not with the task's ending.
      Object.assign(task, await this.load(task.id, context));
    }
  }

  /** Newest first, by creation. A page may be short, and `totalSize` may count a few too many. */
  async list(params, context) {
    const { pageSize = 50, statusTimestampAfter: after } = params;
    const filters = {
      seenBy: this.agent,
      contextId: params.contextId || undefined,
      state: params.status ? taskStateToJSON(params.status) : undefined,
      activeAfter: after ? new Date(after).toISOString() : undefined,
    };
    const query = { ...filters, limit: pageSize, cursor: params.pageToken || undefined };
    const { body: page } = await this.#call('GET', '/tasks', context, { query });
    const loaded = await Promise.all(page.items.map(({ taskId }) => this.load(taskId, context)));
    const tasks = loaded
      .filter((task) => task && (!after || Date.parse(task.status?.timestamp) > Date.parse(after)))
      .map((task) => (params.includeArtifacts ? task : { ...task, artifacts: [] }));
    const { body: count } = await this.#call('GET', '/reports/task-count', context, { query: filters });
    return { tasks, nextPageToken: page.nextCursor ?? '', pageSize, totalSize: count.tasks };
  }

  async cancel(taskId, context, { reason, supersededBy } = {}) {
    if (!(await this.load(taskId, context))) {
      throw new StoreError({ status: 404, code: 'task-not-found', detail: `Task not found: ${taskId}` });
    }
    await this.#call('POST', `${pathOf(taskId)}/cancel`, context, { body: { reason, supersededBy } });
  }

  /** Waits for the task to end, whoever ends it, and gives it. Gives nothing once `signal` aborts. */
  async ending(taskId, context, signal) {
    const url = this.#urlOf(`${pathOf(taskId)}/stream`, context);
    const headers = { Authorization: this.#authorization };
    while (!signal.aborted) {
      try {
        const response = await fetch(url, { headers, signal });
        if (!response.ok) throw await refusal(response);
        for await (const event of eventsOf(response.body)) {
          if (TERMINAL.has(taskStateFromJSON(event.state))) return await this.load(taskId, context);
          headers['Last-Event-ID'] = String(event.sequence);
        }
      } catch (error) {
        // A new task is not found until its first save.
        if (!isPassing(error) && error.code !== 'task-not-found') throw error;
      }
      await sleep(RECONNECT_MILLISECONDS);
    }
    return undefined;
  }

  async #call(method, path, context, { query, body, headers } = {}) {
    const url = this.#urlOf(path, context, query);
    const request = {
      method,
      headers: { Authorization: this.#authorization, ...headers },
      body: JSON.stringify(body),
    };
    // One key for all attempts: if only the answer was lost, the next gets the first result.
    if (body) request.headers['Idempotency-Key'] = crypto.randomUUID();
    for (let attempt = 1; ; attempt++) {
      try {
        const signal = AbortSignal.timeout(ANSWER_MILLISECONDS);
        const response = await fetch(url, { ...request, signal });
        if (!response.ok) throw await refusal(response);
        return { body: await response.json(), headers: response.headers };
      } catch (error) {
        if (error.code === 'invalid-input') throw new RequestMalformedError(error.message);
        if (!isPassing(error) || attempt === ATTEMPTS) throw error;
      }
      await sleep(50 * 2 ** attempt);
    }
  }

  #urlOf(path, context, query) {
    // The owner is always named: without it, a list would have every owner's tasks.
    const all = Object.entries({ ...query, owner: this.#ownerOf(context) ?? '' });
    return `${this.#url}/v1${path}?${new URLSearchParams(all.filter(([, v]) => v !== undefined))}`;
  }
}

/**
 * The SDK's handler, for which the store decides how a task ends.
 *
 * `agent` has one method, `execute(requestContext, eventBus, signal)`. The signal aborts when the
 * task has ended, here or elsewhere.
 */
export class StoreRequestHandler extends DefaultRequestHandler {
  #store;

  constructor(card, store, agent, ...others) {
    super(card, store, { execute: (request, bus) => run(agent, store, request, bus) }, ...others);
    store.serve(card);
    this.#store = store;
  }

  /** The cancel is committed first. Whichever replica runs the task then hears of it. */
  async cancelTask({ id, metadata }, context) {
    try {
      await this.#store.cancel(id, context, metadata);
    } catch (error) {
      if (error.code === 'task-finished') throw new TaskNotCancelableError(error.message);
      if (error.status === 404) throw new TaskNotFoundError(`Task not found: ${id}`);
      throw error;
    }
    return this.getTask({ id }, context);
  }

  /** An agent can finish just after a cancel. The SDK would pass on its ending, which lost. */
  async *sendMessageStream(params, context) {
    for await (const frame of super.sendMessageStream(params, context)) {
      const { $case, value } = frame.payload;
      if ($case === 'statusUpdate' && TERMINAL.has(value.status?.state)) {
        const { status } = await this.#store.load(value.taskId, context);
        yield { payload: { $case, value: { ...value, status } } };
      } else {
        yield frame;
      }
    }
  }
}

async function run(agent, store, request, bus) {
  const { taskId, contextId, context } = request;
  const over = new AbortController();
  const watch = async () => {
    const task = await store.ending(taskId, context, over.signal);
    if (task) bus.publish(AgentEvent.statusUpdate({ taskId, contextId, status: task.status }));
  };
  try {
    await Promise.race([agent.execute(request, bus, over.signal), watch()]);
  } finally {
    over.abort();
  }
}

/** Whether the SDK is only applying an ending that it was told of, which is no late write. */
function isEcho(task, ended) {
  return task.status?.state === ended.status.state && isDeepStrictEqual(task.artifacts, ended.artifacts);
}

function pathOf(taskId) {
  return `/tasks/${encodeURIComponent(taskId)}`;
}

function isPassing(error) {
  return !(error instanceof StoreError) || [429, 502, 503, 504].includes(error.status);
}

async function refusal(response) {
  // A proxy's error is no problem document.
  const problem = await response.json().catch(() => ({ detail: response.statusText }));
  return new StoreError({ ...problem, status: response.status });
}

/** The store's events are each one `data:` line. */
async function* eventsOf(body) {
  let unfinished = '';
  for await (const text of body.pipeThrough(new TextDecoderStream())) {
    const lines = text.split('\n');
    lines[0] = unfinished + lines[0];
    unfinished = lines.pop();
    for (const line of lines) if (line.startsWith('data: ')) yield JSON.parse(line.slice(6));
  }
}
