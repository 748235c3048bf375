import { parseCall, parseJson } from '@statewright/client';
import { text as readAll } from 'node:stream/consumers';
import { z } from 'zod';
import {
  ModelError,
  type ModelApi,
  type ModelFeature,
  type ModelProfile,
  type ModelReply,
  type ModelRequest,
  type ModelRoute,
  type ModelServer,
} from '../model.ts';
import { buildChatBody } from './chat-body.ts';
import { SEE_LOG, toChatError, toServerError } from './errors.ts';
import { lookUp, readLines, sendOllamaRequest } from './http.ts';

/** The first releases that take `truncate: false`, and `think: "max"`. */
const TRUNCATE_VERSION = '0.12.6';
const MAX_THINKING_VERSION = '0.22.0';

const optionalText = z.string().nullish();
const chunkSchema = z.object({
  error: optionalText,
  message: z
    .object({ content: optionalText, thinking: optionalText, tool_calls: z.array(z.unknown()).nullish() })
    .nullish(),
  done: z.boolean().nullish(),
  done_reason: optionalText,
  prompt_eval_count: z.number().nullish(),
  eval_count: z.number().nullish(),
});
const tagsSchema = z.object({ models: z.array(z.object({ name: z.string() })) });
const versionSchema = z.object({ version: z.string().regex(/^\d+\.\d+\.\d+/) });
const showSchema = z.object({
  remote_host: optionalText,
  details: z.object({ format: optionalText, family: optionalText }).nullish(),
});

/** Undefined from another kind of server, or from a proxy that does not pass this route on. */
export async function fetchOllamaVersion(
  server: ModelServer,
  signal?: AbortSignal,
): Promise<string | undefined> {
  const { text } = await lookUp(server, '/api/version', undefined, signal);
  return versionSchema.safeParse(parseJson(text)).data?.version;
}

/** A build from source calls itself 0.0.0, and is taken to be new. */
const isOlder = (version: string | undefined, than: string): boolean =>
  version !== undefined &&
  !version.startsWith('0.0.0') &&
  version.localeCompare(than, 'en', { numeric: true }) < 0;

async function inspectModel({ server, model }: ModelRoute, signal: AbortSignal): Promise<ModelProfile> {
  const version = await fetchOllamaVersion(server, signal);
  if (isOlder(version, TRUNCATE_VERSION))
    throw new ModelError(
      'fatal',
      `Ollama ${version} at ${server.url} is too old: it would cut a long prompt without saying so.`,
      `Update it to ${TRUNCATE_VERSION} or newer.`,
    );
  const { text } = await lookUp(server, '/api/show', { model }, signal);
  const { remote_host, details } = showSchema.safeParse(parseJson(text)).data ?? {};
  const isCloud =
    remote_host || /:(.*-)?cloud$/i.test(model) || new URL(server.url).hostname === 'ollama.com';
  const unsupported = new Set<ModelFeature>();
  // The cloud and the MLX runner, which runs all safetensors models, do not enforce `format`.
  if (isCloud || details?.format === 'safetensors') unsupported.add('schema');
  if (/gpt-?oss/.test(`${model} ${details?.family}`)) unsupported.add('thinking_off').add('thinking_max');
  if (isOlder(version, MAX_THINKING_VERSION)) unsupported.add('thinking_max');
  return { unsupported };
}

async function sendChat(request: ModelRequest, profile: ModelProfile): Promise<ModelReply> {
  const { route, signal } = request;
  const response = await sendOllamaRequest(
    route.server,
    '/api/chat',
    buildChatBody(request, profile),
    signal,
  );
  const reply: ModelReply = { text: '', calls: [], truncated: false, promptTokens: 0, completionTokens: 0 };
  try {
    if (response.statusCode !== 200)
      throw toChatError(route, response.statusCode ?? 0, await readAll(response));
    for await (const line of readLines(response)) {
      const chunk = chunkSchema.safeParse(parseJson(line)).data;
      if (!chunk) throw toChatError(route, 200, `an unreadable line, ${line}`);
      if (chunk.error) throw toChatError(route, 200, line);
      reply.text += chunk.message?.content ?? '';
      if (chunk.message?.thinking) reply.thinking = (reply.thinking ?? '') + chunk.message.thinking;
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

/** Ollama lists the newest first. */
async function listModels(server: ModelServer): Promise<string[]> {
  const { status, text } = await lookUp(server, '/api/tags');
  const tags = tagsSchema.safeParse(parseJson(text)).data;
  if (!tags) throw toServerError(server, status, text);
  return tags.models.map(({ name }) => name);
}

export const ollamaApi: ModelApi = { listModels, inspectModel, sendChat };
