import { errorMessage } from '@statewright/client';
import { APIConnectionError, APIError, APIUserAbortError } from 'openai';
import { BUSY_STATUSES, createAccessError, quoteServer } from '../faults.ts';
import {
  ModelError,
  UnsupportedFeatureError,
  type ModelFeature,
  type ModelProfile,
  type ModelRoute,
  type ModelServer,
} from '../model.ts';

const SEE_LOG = "The server's own log has the details.";
const OVERFLOW =
  /context[ _](length|size|window)|maximum model length|prompt is too long|max_(completion_)?tokens' is too large/i;

/** How servers word their refusal of a part of the request, and what to call that part. The first match counts. */
const REFUSALS: [ModelFeature, RegExp, string][] = [
  [
    'tools',
    /enable-auto-tool-choice|--jinja|not support (tool|function)|(tools?|tool use|tool calling) (is|are) not supported/i,
    'tools',
  ],
  ['tool_choice', /tool_choice/, 'a required call'],
  ['schema', /response_format|json.schema|structured.output|grammar/i, 'a JSON schema'],
  ['thinking', /chat_template_kwargs/, 'a thinking switch'],
  ['thinking_level', /reasoning.?effort/i, 'this thinking level'],
  ['thinking_history', /reasoning/, 'earlier thinking'],
  ['usage', /stream_options/, 'token counts'],
  ['max_tokens', /max_completion_tokens/, 'max_tokens'],
  ['temperature', /temperature/, 'this temperature'],
];

export const createForeignServerError = (server: ModelServer, said: string): ModelError =>
  new ModelError(
    'fatal',
    `${server.url} does not answer like an OpenAI-compatible server: ${quoteServer(server, said)}.`,
    'Check the address. It is the part before /chat/completions.',
  );

export const createBrokenOffError = ({ url }: ModelServer): ModelError =>
  new ModelError('busy', `The reply from ${url} broke off.`, `It may have run out of memory. ${SEE_LOG}`);

function findRootCause(error: unknown): string {
  const { cause, code } = error as NodeJS.ErrnoException;
  return cause ? findRootCause(cause) : (code ?? errorMessage(error));
}

/** For the faults that any request can meet. */
export function toServerError(server: ModelServer, error: unknown): ModelError {
  if (error instanceof ModelError) return error;
  if (error instanceof APIConnectionError || error instanceof APIUserAbortError)
    return new ModelError(
      'busy',
      `No server answers at ${server.url} (${quoteServer(server, findRootCause(error))}).`,
      'Start it, or give its address with --openai-url or OPENAI_URL.',
    );
  const status = error instanceof APIError ? error.status : undefined;
  const said = quoteServer(server, errorMessage(error));
  if (status === 401 || status === 403) return createAccessError(server, said);
  if (BUSY_STATUSES.includes(status))
    return new ModelError('busy', `The server at ${server.url} is busy (${said}).`, 'Try again later.');
  if (status === 404 || status === 405) return createForeignServerError(server, errorMessage(error));
  const fault = status === undefined || status >= 500 ? 'broken' : 'fatal';
  return new ModelError(fault, `The server at ${server.url} failed: ${said}.`, SEE_LOG);
}

export function toChatError(
  { model, server }: ModelRoute,
  { unsupported }: ModelProfile,
  error: unknown,
): ModelError {
  const general = toServerError(server, error);
  if (!(error instanceof APIError) || general.fault === 'busy' || [401, 403].includes(error.status))
    return general;
  const said = quoteServer(server, error.message);
  // llama.cpp quotes the model's output here, and that may hold any of the words below.
  if (/failed to parse (input|tool call)/i.test(error.message)) return general;
  if (OVERFLOW.test(error.message))
    return new ModelError(
      'overflow',
      `The prompt does not fit the context of ${model} (${said}).`,
      'Start the server with a longer context, or shorten the task.',
    );
  if (/model.*(not found|does not exist)|no models loaded|(invalid|unknown) model/i.test(error.message))
    return new ModelError(
      'fatal',
      `The server at ${server.url} has no model "${model}" (${said}).`,
      'Load it there, or choose another with --model or model_routing. If it is on Ollama, add --ollama-url.',
    );
  const refusal = REFUSALS.find(([feature, words]) => !unsupported.has(feature) && words.test(error.message));
  if (!refusal) return general;
  const [feature, , label] = refusal;
  return new UnsupportedFeatureError(
    feature,
    `${model} does not support ${label} on this server (${said}).`,
    feature === 'tools' ? 'Use --tool-mode auto or raw.' : SEE_LOG,
  );
}
