import { parseJson } from '@statewright/client';
import { z } from 'zod';
import { BUSY_STATUSES, createAccessError, quoteServer } from '../faults.ts';
import { ModelError, UnsupportedFeatureError, type ModelRoute, type ModelServer } from '../model.ts';

const errorSchema = z.object({ error: z.string(), signin_url: z.string().nullish() });

export const SEE_LOG = "Ollama's own log has the details.";

/** For a reply that is not what any route of Ollama's would give. */
export function toServerError(server: ModelServer, status: number, body: string): ModelError {
  const said = quoteServer(server, errorSchema.safeParse(parseJson(body)).data?.error ?? body);
  if (status === 401 || status === 403) return createAccessError(server, `${status}: ${said}`);
  if (BUSY_STATUSES.includes(status))
    return new ModelError(
      'busy',
      `Ollama is busy (${status}: ${said}).`,
      'Try again later, or raise OLLAMA_MAX_QUEUE.',
    );
  return new ModelError(
    'fatal',
    `${server.url} does not answer like Ollama: ${said}.`,
    'Check the address. For vLLM, llama.cpp or LM Studio, give it with --openai-url.',
  );
}

/** `status` is 200 for an error inside the stream. */
export function toChatError({ model, server, numCtx }: ModelRoute, status: number, body: string): ModelError {
  const reply = errorSchema.safeParse(parseJson(body)).data;
  const said = reply?.error ?? body;
  if (reply?.signin_url)
    return new ModelError('fatal', `${model} runs in Ollama's cloud.`, 'Sign in with "ollama signin".');
  if ([401, 403, ...BUSY_STATUSES].includes(status) || (status > 200 && status < 500 && !reply))
    return toServerError(server, status, body);
  if (/does not support tools/.test(said))
    return new UnsupportedFeatureError(
      'tools',
      `${model} does not support tools.`,
      'Use --tool-mode auto or raw.',
    );
  if (/does not support thinking/.test(said))
    return new UnsupportedFeatureError(
      'thinking',
      `${model} does not support thinking.`,
      'Remove thinking_level.',
    );
  if (/think value/.test(said))
    return new UnsupportedFeatureError(
      'thinking_level',
      `${model} thinks, but takes no level on this Ollama.`,
      'Update Ollama, or remove thinking_level.',
    );
  if (/context (length|size|window)|prompt (is )?too long/.test(said))
    return new ModelError(
      'overflow',
      `The prompt does not fit the context of ${model} (num_ctx ${numCtx}).`,
      'Raise --num-ctx, choose a model with a longer context, or shorten the task.',
    );
  if (status === 404)
    return new ModelError(
      'fatal',
      `Ollama at ${server.url} has no model "${model}".`,
      `Get it with "ollama pull ${model}", or choose another with --model or model_routing.`,
    );
  return new ModelError(
    status === 200 || status >= 500 ? 'broken' : 'fatal',
    `Ollama failed: ${quoteServer(server, said)}.`,
    SEE_LOG,
  );
}
