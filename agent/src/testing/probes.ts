// Requests whose replies the scripted Ollama must give as the real one does.
export const MODELS = { tools: ['tools'], 'json-tools': ['tools'], bare: [] };

const ask = (content, more = {}) => ({
  model: 'tools',
  messages: [{ role: 'user', content }],
  options: { temperature: 0, num_predict: 40, num_ctx: 256 },
  truncate: false,
  shift: false,
  ...more,
});
const object = (properties) => ({ type: 'object', properties, required: Object.keys(properties) });
const parameters = object({ file_path: { type: 'string', enum: ['a.txt'] } });
const tools = [{ type: 'function', function: { name: 'Read', description: 'Read a file', parameters } }];

export const PROBES = {
  text: ask('Say hi.', { format: { type: 'string', enum: ['hi'] } }),
  cut: ask('Tell a long story.', { options: { num_predict: 2, num_ctx: 256 } }),
  tool_call: ask('Read a.txt.', {
    model: 'json-tools',
    tools,
    format: object({ name: { type: 'string', enum: ['Read'] }, arguments: parameters }),
  }),
  unknown_model: ask('Hi', { model: 'missing' }),
  no_tools: ask('Hi', { model: 'bare', tools }),
  no_thinking: ask('Hi', { model: 'bare', think: true }),
  overflow: ask('one two three '.repeat(300)),
};

/** A long reply, for the probes that need a server at work. */
export const LONG = ask('Tell a long story.', { options: { num_predict: 200, num_ctx: 256 } });

/** A reply as it came. `onChunk` is called as its parts arrive. */
export async function sendProbe(url, body, onChunk = () => {}) {
  const response = await fetch(`${url}/api/chat`, { method: 'POST', body: JSON.stringify(body) });
  let text = '';
  for await (const chunk of response.body.pipeThrough(new TextDecoderStream())) {
    text += chunk;
    onChunk();
  }
  return {
    status: response.status,
    type: response.headers.get('content-type').split(';')[0],
    lines: text
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line)),
  };
}

const VERBATIM = ['error', 'done', 'done_reason', 'role', 'name', 'arguments'];

/** A reply without what differs from one time to the next: the words, the figures, and how the text was split. */
export function toReplyShape({ status, type, lines }) {
  const blur = (key, value) => (VERBATIM.includes(key) || typeof value === 'object' ? value : typeof value);
  const shapes = new Set(lines.map((line) => JSON.stringify(line, blur)));
  return { status, type, lines: [...shapes].map((shape) => JSON.parse(shape)) };
}
