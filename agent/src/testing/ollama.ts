// A scripted Ollama. Its replies have the shapes and error texts in fixtures/ollama.json, recorded from a real one.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';

/** Replies for a script to return. */
export const call = (name, args = {}) => ({ calls: [{ name, arguments: args }] });
export const send = (event, data = undefined) => call('transition', { event, data });
export const say = (text) => ({ text });
export const BUSY = {
  status: 503,
  error: 'server busy, please try again.  maximum pending requests exceeded',
};
export const OVERFLOW = { status: 400, error: 'the input length exceeds the context length' };

/** What a script can see of a request. */
export const requestedState = (request) => /in the state "(.*?)"/.exec(request.messages[0].content)?.[1];
export const offeredTools = (request) =>
  request.tools?.map((tool) => tool.function.name) ??
  (request.format ?? request.response_format.json_schema.schema).anyOf.map(
    (one) => one.properties.name.enum[0],
  );
export const lastMessage = (request) => request.messages.at(-1).content;

/** A script that gives these replies in turn, and the last one from then on. */
export function inTurn(...replies) {
  let next = 0;
  return (request) => {
    const reply = replies[Math.min(next++, replies.length - 1)];
    return typeof reply === 'function' ? reply(request) : reply;
  };
}

/** A script with replies for each state, which begin again each time that the state changes. */
export function byState(states) {
  let current, script;
  return (request) => {
    if (requestedState(request) !== current)
      [current, script] = [requestedState(request), inTurn(...states[requestedState(request)])];
    return script(request);
  };
}

/** What Ollama refuses before the model sees it. A token is four bytes here. */
function findRefusal(request, models) {
  const { model, tools, think, truncate, options } = request;
  const can = models && (Object.hasOwn(models, model) ? models[model] : undefined);
  if (models && !can) return { status: 404, error: `model '${model}' not found` };
  if (can && tools?.length && !can.includes('tools'))
    return {
      status: 400,
      error: `registry.ollama.ai/library/${model.includes(':') ? model : `${model}:latest`} does not support tools`,
    };
  if (can && think && !can.includes('thinking'))
    return { status: 400, error: `"${model}" does not support thinking` };
  return truncate === false && countTokens([request.messages, tools]) > (options?.num_ctx ?? 4096)
    ? OVERFLOW
    : undefined;
}

const countTokens = (value) => Math.ceil(JSON.stringify(value).length / 4);

function streamReply(response, request, { text = '', thinking, calls = [], cut = false, failure, drop }) {
  const write = (fields) => response.write(`${JSON.stringify(fields)}\n`);
  const chunk = (message, rest = { done: false }) =>
    write({
      model: request.model,
      created_at: new Date().toISOString(),
      message: { role: 'assistant', content: '', ...message },
      ...rest,
    });
  response.writeHead(200, { 'content-type': 'application/x-ndjson' });
  // With no tools in the request Ollama parses none out of the reply.
  const content = request.tools ? text : text + calls.map((one) => JSON.stringify(one)).join('\n');
  for (const piece of thinking?.match(/.{1,8}/gsu) ?? []) chunk({ thinking: piece });
  for (const piece of content.match(/.{1,40}/gsu) ?? []) chunk({ content: piece });
  for (const [index, one] of request.tools ? calls.entries() : [])
    chunk({ tool_calls: [{ id: `call_${index}`, function: { index, ...one } }] });
  if (drop) return response.write('', () => response.destroy());
  if (failure) write({ error: failure });
  else
    chunk(
      {},
      {
        done: true,
        done_reason: cut ? 'length' : 'stop',
        total_duration: 4,
        load_duration: 1,
        prompt_eval_count: countTokens([request.messages, request.tools]),
        prompt_eval_duration: 1,
        eval_count: countTokens([text, calls]),
        eval_duration: 1,
      },
    );
  return response.end();
}

/**
 * `script(request)` gives `{text?, thinking?, calls?, cut?}`, `{status, error}`, `{failure}` for an error inside the stream,
 * or `{drop: true}`; it may be async. `models` maps names to capabilities; without it any model has them all.
 * `shown` is what /api/show adds for any model. With `authorization`, a request without that header is refused.
 */
export async function startOllama(
  script,
  { models = undefined, port = 0, version = '0.24.0', shown = {}, authorization = undefined } = {},
) {
  const requests = [];
  const authorizations = new Set();
  const server = createServer(async (incoming, response) => {
    const reply = (status, body) =>
      response
        .writeHead(status, { 'content-type': 'application/json; charset=utf-8' })
        .end(JSON.stringify(body));
    authorizations.add(incoming.headers.authorization);
    if (authorization && incoming.headers.authorization !== authorization)
      return reply(401, { error: 'unauthorized' });
    if (incoming.url === '/api/version') return reply(200, { version });
    if (incoming.url === '/api/show') return reply(200, { details: { format: 'gguf' }, ...shown });
    if (incoming.url === '/api/tags')
      return reply(200, {
        models: Object.keys(models ?? { scripted: [] }).map((name) => ({ name, model: name })),
      });
    if (incoming.url !== '/api/chat')
      return response.writeHead(404, { 'content-type': 'text/plain' }).end('404 page not found');
    const request = await json(incoming);
    requests.push(request);
    const answer = findRefusal(request, models) ?? (await script(request));
    return answer.status
      ? reply(answer.status, { error: answer.error })
      : streamReply(response, request, answer);
  });
  await once(server.listen(port, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    /** Every chat request so far. */
    requests,
    /** The Authorization headers of all requests, with undefined for none. */
    authorizations,
    async close() {
      server.closeAllConnections();
      await once(server.close(), 'close');
    },
  };
}
