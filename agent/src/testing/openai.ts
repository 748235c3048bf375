// A scripted OpenAI-compatible server. It takes the scripts of the scripted Ollama, and is as strict as a Mistral template.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';

const split = (text = '') => text.match(/.{1,9}/gsu) ?? [];

function findTemplateFault({ messages }) {
  for (const [at, { role, tool_call_id: id }] of messages.entries()) {
    const before = messages[at - 1];
    if (role === 'user' && ['user', 'tool'].includes(before?.role)) return 'Roles must alternate';
    if (role === 'tool' && (before.tool_calls?.[0].id !== id || !/^[a-z\d]{9}$/i.test(id)))
      return 'Tool call IDs should be alphanumeric strings with length 9';
  }
  return undefined;
}

/** With no tools in the request, a server parses none out of the reply. */
function toDeltas({ tools }, { text = '', thinking, calls = [] }) {
  const content = tools ? text : text + calls.map((one) => JSON.stringify(one)).join('\n');
  return [
    { role: 'assistant', content: null },
    ...split(thinking).map((piece) => ({ reasoning_content: piece })),
    ...split(content).map((piece) => ({ content: piece })),
    ...(tools ? calls : []).flatMap(({ name, arguments: input }, index) => [
      { tool_calls: [{ index, id: `chatcmpl-tool-${index}`, type: 'function', function: { name } }] },
      ...split(JSON.stringify(input)).map((piece) => ({
        tool_calls: [{ index, function: { arguments: piece } }],
      })),
    ]),
  ];
}

function streamReply(response, request, answer) {
  const write = (data) => response.write(`data: ${JSON.stringify(data)}\n\n`);
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  for (const delta of answer.deltas ?? toDeltas(request, answer))
    write({ choices: [{ index: 0, delta, finish_reason: null }] });
  if (answer.drop) return response.write('', () => response.destroy());
  if (answer.failure) write({ error: { code: 500, message: answer.failure } });
  else if (!answer.unfinished) {
    write({ choices: [{ index: 0, delta: {}, finish_reason: answer.cut ? 'length' : 'stop' }] });
    if (request.stream_options?.include_usage)
      write({ choices: [], usage: { prompt_tokens: 100, completion_tokens: 10 } });
  }
  return response.end('data: [DONE]\n\n');
}

/**
 * A script may also give `{deltas}` to stream as they are, `{unfinished: true}`, or `{status, body}`.
 * `models` are the entries of /v1/models, and `routes` holds the bodies of other GET routes.
 */
export async function startOpenai(
  script,
  { models = [{ id: 'small' }], routes = {}, authorization = undefined } = {},
) {
  const [requests, headers] = [[], []];
  const server = createServer(async (incoming, response) => {
    const reply = (status, body) =>
      response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
    headers.push(incoming.headers);
    if (authorization && incoming.headers.authorization !== authorization)
      return reply(401, { error: { message: `Invalid key in "${incoming.headers.authorization}"` } });
    const known = { '/v1/models': { object: 'list', data: models }, ...routes }[incoming.url];
    if (known) return reply(200, known);
    if (incoming.url !== '/v1/chat/completions') return reply(404, { detail: 'Not Found' });
    const request = await json(incoming);
    requests.push(request);
    const fault = findTemplateFault(request);
    const answer = fault ? { status: 400, error: fault } : await script(request);
    return answer.status
      ? reply(answer.status, answer.body ?? { error: { message: answer.error, code: answer.status } })
      : streamReply(response, request, answer);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    /** Every chat request so far. */
    requests,
    /** The headers of every request. */
    headers,
    async close() {
      server.closeAllConnections();
      await new Promise((resolve) => server.close(resolve));
    },
  };
}
