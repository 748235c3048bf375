// The model APIs that the hosts speak, as far as a scripted model needs them.

export type Turn = { text: string } | { calls: ToolCall[] };

export interface ToolCall {
  name: string;
  /** Text, for a free-form tool such as Codex's apply_patch. */
  input: Record<string, unknown> | string;
  namespace?: string;
}

let serial = 0;
const nextId = (kind) => `${kind}_${process.pid}_${++serial}`;
const named = (event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`;

const messages = {
  itemsOf: (body) => body.messages,
  /** For a request that asks for no stream. */
  whole: (turn: Turn, model) => ({
    id: nextId('msg'),
    type: 'message',
    role: 'assistant',
    model,
    content:
      'text' in turn
        ? [{ type: 'text', text: turn.text }]
        : turn.calls.map(({ name, input }) => ({ type: 'tool_use', id: nextId('toolu'), name, input })),
    stop_reason: 'text' in turn ? 'end_turn' : 'tool_use',
    usage: { input_tokens: 10, output_tokens: 5 },
  }),
  stream(turn: Turn, model) {
    const blocks =
      'text' in turn
        ? [
            [
              { type: 'text', text: '' },
              { type: 'text_delta', text: turn.text },
            ],
          ]
        : turn.calls.map(({ name, input }) => [
            { type: 'tool_use', id: nextId('toolu'), name, input: {} },
            { type: 'input_json_delta', partial_json: JSON.stringify(input) },
          ]);
    const usage = { input_tokens: 10, output_tokens: 5 };
    return [
      {
        type: 'message_start',
        message: { id: nextId('msg'), type: 'message', role: 'assistant', model, content: [], usage },
      },
      ...blocks.flatMap(([content_block, delta], index) => [
        { type: 'content_block_start', index, content_block },
        { type: 'content_block_delta', index, delta },
        { type: 'content_block_stop', index },
      ]),
      { type: 'message_delta', delta: { stop_reason: 'text' in turn ? 'end_turn' : 'tool_use' }, usage },
      { type: 'message_stop' },
    ].map(named);
  },
};

const responses = {
  itemsOf: (body) => body.input,
  stream(turn: Turn) {
    const items =
      'text' in turn
        ? [
            {
              type: 'message',
              id: nextId('msg'),
              role: 'assistant',
              content: [{ type: 'output_text', text: turn.text }],
            },
          ]
        : turn.calls.map(({ name, input, namespace }) =>
            typeof input === 'string'
              ? { type: 'custom_tool_call', call_id: nextId('call'), name, input }
              : {
                  type: 'function_call',
                  call_id: nextId('call'),
                  name,
                  namespace,
                  arguments: JSON.stringify(input),
                },
          );
    const response = { id: nextId('resp') };
    return [
      { type: 'response.created', response },
      ...items.map((item) => ({ type: 'response.output_item.done', item })),
      { type: 'response.completed', response },
    ].map(named);
  },
};

const completions = {
  itemsOf: (body) => body.messages,
  stream(turn: Turn, model) {
    const id = nextId('chat');
    const chunk = (delta, finish_reason = null) =>
      `data: ${JSON.stringify({ id, object: 'chat.completion.chunk', created: 1, model, choices: [{ index: 0, delta, finish_reason }] })}\n\n`;
    if ('text' in turn)
      return [chunk({ role: 'assistant', content: turn.text }), chunk({}, 'stop'), 'data: [DONE]\n\n'];
    const tool_calls = turn.calls.map(({ name, input }, index) => ({
      index,
      id: nextId('call'),
      type: 'function',
      function: { name, arguments: JSON.stringify(input) },
    }));
    return [chunk({ role: 'assistant', tool_calls }), chunk({}, 'tool_calls'), 'data: [DONE]\n\n'];
  },
};

const gemini = {
  itemsOf: (body) => body.contents,
  stream(turn: Turn) {
    const parts =
      'text' in turn
        ? [{ text: turn.text }]
        : turn.calls.map(({ name, input }) => ({ functionCall: { name, args: input } }));
    const candidates = [{ content: { role: 'model', parts }, finishReason: 'STOP' }];
    return [`data: ${JSON.stringify({ candidates })}\n\n`];
  },
};

export const PROTOCOLS = {
  '/v1beta/models/usual:streamGenerateContent': gemini,
  '/v1/messages': messages,
  '/v1/responses': responses,
  '/v1/chat/completions': completions,
};
