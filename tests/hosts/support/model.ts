// A model on loopback whose every turn is dictated by the test.
import { EventEmitter, once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { PROTOCOLS, type ToolCall, type Turn } from './protocols.ts';

const strings = (value): string[] =>
  typeof value === 'string'
    ? [value]
    : Object.values(value ?? {}).flatMap((inner) =>
        typeof inner === 'object' || typeof inner === 'string' ? strings(inner) : [],
      );

const byModel = (item) => /^(assistant|model)$/.test(item.role) || /_call$/.test(item.type ?? '');

/** One agent's exchange with the model. Its prompt must hold `tag`. */
export class Conversation {
  readonly tag: string;
  /** The body of the latest request. */
  request;
  /** All that the model was told since its own last turn. */
  told = '';
  #waiting = [];
  #answer;
  #events = new EventEmitter();
  #fault;
  #repeated;

  constructor(name: string) {
    this.tag = `[[${name}]]`;
  }

  get tools(): string[] {
    return this.request.tools
      .flatMap((tool) => tool.functionDeclarations ?? tool.tools ?? [tool])
      .map((tool) => tool.function?.name ?? tool.custom?.name ?? tool.name ?? tool.type);
  }

  receive(request) {
    if (this.#repeated) return request.answer(this.#repeated);
    this.#waiting.push(request);
    this.#events.emit('change');
  }

  /** The host is gone, so no request will come. */
  abort(fault: Error) {
    this.#fault = fault;
    this.#events.emit('change');
  }

  /** Waits until the host asks the model. */
  async asked(): Promise<string> {
    while (this.#waiting.length === 0) {
      if (this.#fault) throw this.#fault;
      await once(this.#events, 'change');
    }
    const { body, items, answer } = this.#waiting.shift();
    this.request = body;
    this.#answer = answer;
    this.told = strings(items.slice(items.findLastIndex(byModel) + 1)).join('\n');
    return this.told;
  }

  send(turn: Turn) {
    this.#answer(turn);
  }

  /** Answers this request and every later one alike, until it is called with nothing. */
  repeat(turn?: Turn) {
    this.#repeated = turn;
    if (turn) this.send(turn);
  }

  /** Makes these calls in one turn, and gives what the model is then told. */
  call(...calls: ToolCall[]): Promise<string> {
    this.send({ calls });
    return this.asked();
  }
}

export async function startModel() {
  const conversations = new Map<string, Conversation>();
  let begun = 0;
  const server = createServer(async (request, response) => {
    const protocol = PROTOCOLS[request.url.split('?')[0]];
    if (!protocol) return response.writeHead(404).end();
    const body = JSON.parse(await text(request));
    const items = protocol.itemsOf(body);
    const answer = (turn: Turn) =>
      protocol.whole && !body.stream
        ? response
            .writeHead(200, { 'content-type': 'application/json' })
            .end(JSON.stringify(protocol.whole(turn, body.model)))
        : response
            .writeHead(200, { 'content-type': 'text/event-stream' })
            .end(protocol.stream(turn, body.model).join(''));
    const said = strings(items.filter((item) => !byModel(item))).join();
    const conversation = conversations.get(said.match(/\[\[[\w-]+\]\]/g)?.at(-1));
    // Hosts also ask for titles and summaries, with no tools.
    if (conversation && (body.tools?.length || items.some(({ tools }) => tools)))
      conversation.receive({ body, items, answer });
    else answer({ text: 'Noted.' });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    expect(): Conversation {
      const conversation = new Conversation(`talk-${++begun}`);
      conversations.set(conversation.tag, conversation);
      return conversation;
    },
    forget: ({ tag }) => conversations.delete(tag),
    stop() {
      server.closeAllConnections();
      server.close();
    },
  };
}
