// Which server a model is asked on, and with what credentials.
import type { ModelChoice, RunnerSettings, StateRouting } from '../settings.ts';
import { truncate } from '../text.ts';
import { DEFAULT_OLLAMA_URL, parseServerAddress } from './address.ts';
import { KEY_VARIABLES } from './credentials.ts';
import { ECHO_MODEL } from './echo.ts';
import { ModelError, type ModelApi, type ModelServer, type ServerKind } from './model.ts';
import { fetchOllamaVersion, ollamaApi } from './ollama/api.ts';
import { RECORDING_MODEL } from './recording.ts';

export interface LocatedModel {
  model: string;
  server: ModelServer;
  /** Set when no server lists the model. */
  warning?: string;
}

interface ModelListing {
  server: ModelServer;
  models: string[];
  error?: ModelError;
}

/** The OpenAI library is large, so only those who use it load it. */
export const loadModelApi = async (kind: ServerKind): Promise<ModelApi> =>
  kind === 'ollama' ? ollamaApi : (await import('./openai/api.ts')).openaiApi;

const withCredentials = (
  { logins }: RunnerSettings,
  kind: ServerKind,
  url: string,
  keyVariable?: string | null,
): ModelServer => ({
  kind,
  url,
  login: logins?.[url],
  key: process.env[keyVariable ?? KEY_VARIABLES[kind]]?.trim() || undefined,
});

/** The servers for a model that comes with no address, in order of preference. */
function listDefaultServers(settings: RunnerSettings): [ModelServer, ...ModelServer[]] {
  const { ollamaUrl, openaiUrl } = settings;
  const ollama = withCredentials(settings, 'ollama', ollamaUrl ?? DEFAULT_OLLAMA_URL);
  if (!openaiUrl) return [ollama];
  return [withCredentials(settings, 'openai', openaiUrl), ...(ollamaUrl ? [ollama] : [])];
}

function findRoutedServer(settings: RunnerSettings, routing: StateRouting): ModelServer | undefined {
  const url = routing.openai_url ?? routing.ollama_url;
  if (!url) return undefined;
  return withCredentials(settings, routing.openai_url ? 'openai' : 'ollama', url, routing.key_variable);
}

async function listServerModels(server: ModelServer): Promise<ModelListing> {
  try {
    return { server, models: await (await loadModelApi(server.kind)).listModels(server) };
  } catch (error) {
    if (error instanceof ModelError) return { server, models: [], error };
    throw error;
  }
}

/** Anyone who writes a workflow can give an address, so it gets a key only if the runner's own settings name it too. */
async function identifyWorkflowServer(settings: RunnerSettings, typed: string): Promise<ModelServer> {
  const readAs = (kind: ServerKind): ModelServer => ({ kind, ...parseServerAddress(kind, typed) });
  const configured = [
    ...settings.routing.flatMap(([, routing]) => findRoutedServer(settings, routing) ?? []),
    ...listDefaultServers(settings),
  ].find(({ kind, url }) => url === readAs(kind).url);
  if (configured) return { ...configured, login: readAs(configured.kind).login ?? configured.login };
  const [ollama, openai] = [readAs('ollama'), readAs('openai')];
  if (await fetchOllamaVersion(ollama).catch(() => undefined)) return ollama;
  const { error } = await listServerModels(openai);
  return !error || /\/v1\/*$/.test(typed) ? openai : ollama;
}

const isChatModel = (name: string): boolean => !/embed/i.test(name);

function pickDefaultModel(listings: ModelListing[]): LocatedModel {
  for (const { server, models, error } of listings) {
    // Going on to the next server would quietly change the model.
    if (error) throw error;
    const model = models.find(isChatModel);
    if (model) return { model, server };
  }
  throw new ModelError(
    'fatal',
    `There is no model at ${listings.map(({ server }) => server.url).join(' or ')}.`,
    'Load one (with Ollama, "ollama pull"), or try --model echo.',
  );
}

/** Finds the server for a state's model, and the model itself if nothing names one. */
export async function locateModel(
  settings: RunnerSettings,
  { model, url, routing = {} }: Partial<ModelChoice>,
): Promise<LocatedModel> {
  const given = url ? await identifyWorkflowServer(settings, url) : findRoutedServer(settings, routing);
  const [first, ...others] = given ? [given] : listDefaultServers(settings);
  if (model && ([ECHO_MODEL, RECORDING_MODEL].includes(model) || first.kind === 'ollama'))
    return { model, server: first };
  const preferred = await listServerModels(first);
  if (model && preferred.models.includes(model)) return { model, server: first };
  const listings = [preferred, ...(await Promise.all(others.map(listServerModels)))];
  if (!model) return pickDefaultModel(listings);
  const listing = listings.find(({ models }) => models.includes(model) || models.includes(`${model}:latest`));
  if (listing) return { model, server: listing.server };
  if (preferred.models.length === 0) return { model, server: first };
  // Servers take names that they do not list. Ollama is asked if there is one, since llama.cpp answers to any name.
  const warning = `The server at ${first.url} does not list "${model}". It has: ${truncate(preferred.models.join(', '))}.`;
  return { model, server: others[0] ?? first, warning };
}

/** The models that can be chosen by name alone, and the faults of the servers that did not answer. */
export async function listAvailableModels(
  settings: RunnerSettings,
): Promise<{ models: string[]; errors: ModelError[] }> {
  const listings = await Promise.all(listDefaultServers(settings).map(listServerModels));
  return {
    models: [...new Set(listings.flatMap(({ models }) => models))].filter(isChatModel),
    errors: listings.flatMap(({ error }) => error ?? []),
  };
}
