import { APIError } from 'openai';
import { z } from 'zod';
import { LOOKUP_TIMEOUT_MS } from '../faults.ts';
import type { ModelApi, ModelProfile, ModelReply, ModelRequest, ModelRoute, ModelServer } from '../model.ts';
import { buildChatBody, type ChatBody } from './chat-body.ts';
import { CompatibleClient } from './client.ts';
import { createBrokenOffError, createForeignServerError, toChatError, toServerError } from './errors.ts';
import { readReply } from './reply.ts';

const contextSize = z.number().positive().optional().catch(undefined);
/** vLLM gives the context size as `max_model_len`, and llama.cpp as `meta.n_ctx`. */
const modelSchema = z.object({
  id: z.string().min(1),
  aliases: z.array(z.string()).catch([]),
  max_model_len: contextSize,
  meta: z.object({ n_ctx: contextSize }).nullish(),
});
const modelsSchema = z.object({ data: z.array(modelSchema) });
const lmStudioModelsSchema = z.object({
  models: z.array(
    z.object({
      loaded_instances: z.array(
        z.object({ id: z.string(), config: z.object({ context_length: contextSize }) }),
      ),
    }),
  ),
});

async function lookUp<T>(server: ModelServer, url: string, schema: z.ZodType<T>): Promise<T> {
  try {
    const body = await new CompatibleClient(server).get(url, {
      signal: AbortSignal.timeout(LOOKUP_TIMEOUT_MS),
    });
    const parsed = schema.safeParse(body);
    if (parsed.success) return parsed.data;
    throw createForeignServerError(server, JSON.stringify(body ?? ''));
  } catch (error) {
    throw toServerError(server, error);
  }
}

const fetchModels = async (server: ModelServer): Promise<z.infer<typeof modelSchema>[]> =>
  (await lookUp(server, `${server.url}/models`, modelsSchema)).data;

const listModels = async (server: ModelServer): Promise<string[]> => [
  ...new Set((await fetchModels(server)).flatMap(({ id, aliases }) => [id, ...aliases])),
];

async function fetchContextSize({ server, model }: ModelRoute): Promise<number | undefined> {
  const models = await fetchModels(server);
  const listed = models.length === 1 ? models[0] : models.find(({ id }) => id === model);
  const size = listed?.max_model_len ?? listed?.meta?.n_ctx;
  if (size) return size;
  // LM Studio tells it only through its own API.
  const own = await lookUp(server, server.url.replace(/(\/v1)?$/, '/api/v1/models'), lmStudioModelsSchema);
  return own.models.flatMap((one) => one.loaded_instances).find(({ id }) => id === model)?.config
    .context_length;
}

/** A server need not tell its context size. If it is down, the chat request reports that. */
const inspectModel = async (route: ModelRoute): Promise<ModelProfile> => ({
  unsupported: new Set(),
  contextTokens: await fetchContextSize(route).catch(() => undefined),
});

async function streamChat({ route: { server }, signal }: ModelRequest, body: ChatBody): Promise<ModelReply> {
  const { data, response } = await new CompatibleClient(server).chat.completions
    // The library never removes its listener, so it gets a signal of its own.
    .create(body, { signal: AbortSignal.any([signal]) })
    .withResponse();
  if (/json|html/.test(response.headers.get('content-type') ?? ''))
    throw createForeignServerError(server, await response.text());
  const reply = await readReply(data).catch((error: unknown) => {
    // `fetch` reports a lost connection as a TypeError.
    if (error instanceof TypeError) return undefined;
    throw error;
  });
  if (!reply) throw createBrokenOffError(server);
  return reply;
}

/** vLLM refuses a prompt that fits, if the longest reply would not fit after it. Given no limit, it uses what is left. */
const lacksRoomForReply = (error: unknown): boolean =>
  error instanceof APIError &&
  /output tokens|in the completion|max_(completion_)?tokens.*(too large|greater than)/.test(error.message);

async function sendChat(request: ModelRequest, profile: ModelProfile): Promise<ModelReply> {
  const body = buildChatBody(request, profile);
  try {
    return await streamChat(request, body).catch((error: unknown) => {
      if (!lacksRoomForReply(error)) throw error;
      return streamChat(request, { ...body, max_tokens: undefined, max_completion_tokens: undefined });
    });
  } catch (error) {
    throw toChatError(request.route, profile, error);
  }
}

export const openaiApi: ModelApi = { listModels, inspectModel, sendChat };
