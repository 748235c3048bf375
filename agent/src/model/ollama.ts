import { parseCall, parseJson } from '@statewright/client';
import { text as readAll } from 'node:stream/consumers';
import { z } from 'zod';
import { collapseWhitespace, truncate } from '../text.ts';
import { buildChatBody, type ModelCapabilities } from './chat-body.ts';
import { readLines, sendOllamaRequest } from './http.ts';
import { ModelError, type ModelReply, type ModelRequest, type ModelRoute } from './model.ts';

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
const notOllamaError = (url: string, said: string): ModelError =>
  new ModelError(
    'fatal',
    `${url} does not answer like Ollama: ${truncate(collapseWhitespace(said), 120)}`,
    'Check the address.',
  );

function toModelError({ model, url, numCtx }: ModelRoute, status: number, body: string): ModelError {
  const error = chunkSchema.safeParse(parseJson(body)).data?.error;
  const said = truncate(collapseWhitespace(error ?? body), 300);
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
  if (status === 404) return notOllamaError(url, said);
  return new ModelError(
    status === 200 || status >= 500 ? 'broken' : 'fatal',
    `Ollama failed: ${said}.`,
    SEE_LOG,
  );
}

export async function sendChat(request: ModelRequest, capabilities: ModelCapabilities): Promise<ModelReply> {
  const { route, signal } = request;
  const response = await sendOllamaRequest(
    route.url,
    '/api/chat',
    buildChatBody(request, capabilities),
    signal,
  );
  const reply: ModelReply = { text: '', calls: [], truncated: false, promptTokens: 0, completionTokens: 0 };
  try {
    if (response.statusCode !== 200)
      throw toModelError(route, response.statusCode ?? 0, await readAll(response));
    for await (const line of readLines(response)) {
      const chunk = chunkSchema.safeParse(parseJson(line)).data;
      if (!chunk) throw toModelError(route, 200, `an unreadable line, ${line}`);
      if (chunk.error) throw toModelError(route, 200, line);
      reply.text += chunk.message?.content ?? '';
      reply.calls.push(...(chunk.message?.tool_calls ?? []).flatMap((call) => parseCall(call) ?? []));
      if (chunk.done)
        return {
          ...reply,
          truncated: chunk.done_reason === 'length',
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
  const body = await readAll(
    await sendOllamaRequest(url, '/api/tags', undefined, AbortSignal.timeout(10_000)),
  );
  const tags = tagsSchema.safeParse(parseJson(body)).data;
  if (!tags) throw notOllamaError(url, body);
  return tags.models.map(({ name }) => name);
}
