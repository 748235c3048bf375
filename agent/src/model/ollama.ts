import type { Call } from '@statewright/engine';
import { text as readAll } from 'node:stream/consumers';
import { z } from 'zod';
import { oneLine, preview } from '../text.ts';
import { parseJson, toCall } from './calls.ts';
import { linesOf, send } from './http.ts';
import { ModelError, type Message, type Reply, type Request, type Route, type ToolSpec } from './model.ts';

/** What one model on one server has turned out to lack. */
export interface Abilities {
  tools: boolean;
  thinking: boolean;
}

const chunkSchema = z.object({
  error: z.string().nullish(),
  message: z.object({ content: z.string().nullish(), tool_calls: z.array(z.unknown()).nullish() }).nullish(),
  done: z.boolean().nullish(),
  done_reason: z.string().nullish(),
  prompt_eval_count: z.number().nullish(),
  eval_count: z.number().nullish(),
});
const tagsSchema = z.object({ models: z.array(z.object({ name: z.string() })) });

const SEE_LOG = "Ollama's own log has the details.";
const notOllama = (url: string, said: string): ModelError =>
  new ModelError(
    'fatal',
    `${url} does not answer like Ollama: ${preview(oneLine(said), 120)}`,
    'Check the address.',
  );

function errorOf({ model, url, numCtx }: Route, status: number, body: string): ModelError {
  const error = chunkSchema.safeParse(parseJson(body)).data?.error;
  const said = preview(oneLine(error ?? body), 300);
  if ([429, 502, 503, 504].includes(status))
    return new ModelError(
      'busy',
      `Ollama is busy (${status}: ${said}).`,
      'Try again later, or raise OLLAMA_MAX_QUEUE.',
    );
  if (/does not support tools/.test(said))
    return new ModelError('no_tools', `${model} does not support tools.`, 'Use --tool-mode auto or raw.');
  if (/does not support thinking|think value/.test(said))
    return new ModelError(
      'no_thinking',
      `${model} does not take this thinking level.`,
      'Remove thinking_level.',
    );
  if (/context (length|size|window)/.test(said))
    return new ModelError(
      'overflow',
      `The prompt does not fit the context of ${model} (num_ctx ${numCtx}).`,
      'Raise --num-ctx, choose a model with a longer context, or shorten the task.',
    );
  if (status === 404 && error)
    return new ModelError(
      'fatal',
      `Ollama at ${url} has no model "${model}".`,
      `Get it with "ollama pull ${model}", or choose another with --model or model_routing.`,
    );
  if (status === 404) return notOllama(url, said);
  return new ModelError(
    status === 200 || status >= 500 ? 'broken' : 'fatal',
    `Ollama failed: ${said}.`,
    SEE_LOG,
  );
}

/** gpt-oss takes only a level, and other models only a boolean. */
function thinkOf({ model, thinking }: Route): boolean | string | undefined {
  if (thinking === undefined) return undefined;
  const off = /^(off|none|false)$/i.test(thinking);
  if (!model.includes('gpt-oss')) return !off;
  return off || /^(minimal|low)$/i.test(thinking) ? 'low' : /^medium$/i.test(thinking) ? 'medium' : 'high';
}

const callSchema = ({ name, parameters }: ToolSpec): object => ({
  type: 'object',
  properties: { name: { type: 'string', enum: [name] }, arguments: parameters },
  required: ['name', 'arguments'],
});

function signature({ name, description, parameters }: ToolSpec): string {
  const simple = name !== 'transition' && !name.startsWith('mcp__');
  const shape = simple
    ? `{${Object.keys(parameters.properties ?? {}).join(', ')}}`
    : JSON.stringify(parameters.properties);
  return `- ${name} ${shape}: ${description}`;
}

const written = ({ tool, input }: Call): object => ({ name: tool, arguments: input });

function native(message: Message): object {
  if (message.role === 'tool') return { role: 'tool', tool_name: message.tool, content: message.content };
  if (message.role !== 'assistant') return message;
  const calls = message.calls.map((call) => ({ function: written(call) }));
  return { role: 'assistant', content: message.content, ...(calls.length > 0 && { tool_calls: calls }) };
}

/** For a model whose template knows nothing of tools, all of it is spelled out as text. */
function spelledOut(message: Message, tools: ToolSpec[]): object {
  switch (message.role) {
    case 'system': {
      const how = 'Reply with one JSON object: {"name": TOOL, "arguments": {…}}. Tools:';
      return { role: 'system', content: [message.content, '', how, ...tools.map(signature)].join('\n') };
    }
    case 'user':
      return message;
    case 'assistant': {
      const calls = message.calls.map((call) => JSON.stringify(written(call)));
      return { role: 'assistant', content: calls.join('\n') || message.content };
    }
    case 'tool':
      return { role: 'user', content: `Result of ${message.tool}:\n${message.content}` };
  }
}

export function chatBody(
  { route, messages, tools, constrained, strictTools }: Request,
  can: Abilities,
): object {
  return {
    model: route.model,
    messages: messages.map((message) => (can.tools ? native(message) : spelledOut(message, tools))),
    tools: can.tools ? tools.map((tool) => ({ type: 'function', function: tool })) : undefined,
    format: constrained || !can.tools ? { anyOf: strictTools.map(callSchema) } : undefined,
    think: can.thinking ? thinkOf(route) : undefined,
    options: { num_ctx: route.numCtx, num_predict: route.numPredict, temperature: route.temperature },
    stream: true,
    // Without these Ollama drops the oldest messages, the task among them, and says nothing.
    truncate: false,
    shift: false,
  };
}

export async function chat(request: Request, can: Abilities): Promise<Reply> {
  const { route, signal } = request;
  const response = await send(route.url, '/api/chat', chatBody(request, can), signal);
  const reply: Reply = { text: '', calls: [], cut: false, promptTokens: 0, completionTokens: 0 };
  try {
    if (response.statusCode !== 200) throw errorOf(route, response.statusCode ?? 0, await readAll(response));
    for await (const line of linesOf(response)) {
      const chunk = chunkSchema.safeParse(parseJson(line)).data;
      if (!chunk) throw errorOf(route, 200, `an unreadable line, ${line}`);
      if (chunk.error) throw errorOf(route, 200, line);
      reply.text += chunk.message?.content ?? '';
      reply.calls.push(...(chunk.message?.tool_calls ?? []).flatMap((call) => toCall(call) ?? []));
      if (chunk.done)
        return {
          ...reply,
          cut: chunk.done_reason === 'length',
          promptTokens: chunk.prompt_eval_count ?? 0,
          completionTokens: chunk.eval_count ?? 0,
        };
    }
  } catch (error) {
    if (error instanceof ModelError) throw error;
  } finally {
    response.destroy();
  }
  throw new ModelError('busy', "Ollama's reply broke off.", `It may have run out of memory. ${SEE_LOG}`);
}

/** The installed models, newest first. */
export async function listModels(url: string): Promise<string[]> {
  const body = await readAll(await send(url, '/api/tags', undefined, AbortSignal.timeout(10_000)));
  const tags = tagsSchema.safeParse(parseJson(body)).data;
  if (!tags) throw notOllama(url, body);
  return tags.models.map(({ name }) => name);
}
