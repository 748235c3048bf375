import { ApiError, createClient, type ApiClient, type RunnerStart } from '@statewright/api';
import { loadCredentials, readConfig, requireCredentials } from '@statewright/client';
import { TEMPLATES, type ContextData } from '@statewright/engine/internal';
import { UsageError } from '../errors.ts';
import { newMemory } from '../loop/conversation.ts';
import { visitOf } from '../loop/work.ts';
import { GatewaySession } from '../session/gateway.ts';
import { LocalSession, startLocal, type Source } from '../session/local.ts';
import { readRunnerConfig, type Config } from './config.ts';
import { asUsage, readObject, realFolder } from './files.ts';
import { inputsOf } from './inputs.ts';
import { settingsOf, type RunOptions } from './options.ts';
import { forgetAbandoned, load, save, type Saved } from './saved.ts';
import { CONTROL, fileSource, isFileName, templateSource } from './source.ts';

export interface Opened {
  session: LocalSession | GatewaySession;
  saved: Saved;
}

export function connect(): ApiClient {
  const { url, key } = asUsage(requireCredentials);
  return createClient({ url, token: key });
}

/** The gateway's refusal of what was asked is bad input; its being down is not. */
function rethrow(error: unknown): never {
  throw error instanceof ApiError && error.status >= 400 && error.status < 500
    ? new UsageError(error.message)
    : error;
}

async function attach(api: ApiClient, body: RunnerStart): Promise<GatewaySession> {
  return GatewaySession.attach(api, await api.request('POST /api/runner/runs', { body }).catch(rethrow));
}

/** A file runs here. A name is the gateway's where one is configured and knows it, and else a template's. */
export async function findWorkflow(
  { workflow: flag, control, local, config: file }: RunOptions,
  config: Config,
  preferred?: string,
): Promise<Source & { api?: ApiClient }> {
  const workflow = flag ?? config.workflow ?? preferred ?? 'bugfix';
  if (control) return CONTROL;
  if (typeof workflow !== 'string') return fileSource(file ?? '', JSON.stringify(workflow));
  if (isFileName(workflow)) return fileSource(workflow);
  if (local || !asUsage(loadCredentials)) return templateSource(workflow);
  const api = connect();
  try {
    const { definition } = await api.request('GET /api/workflows/:name', {
      params: { name: workflow },
      query: { version: 'published' },
    });
    return { name: workflow, definition, children: {}, api };
  } catch (error) {
    if (error instanceof ApiError && error.status === 404 && Object.hasOwn(TEMPLATES, workflow))
      return templateSource(workflow);
    return rethrow(error);
  }
}

async function openNew(options: RunOptions, config: Config): Promise<Opened> {
  const { state, contextFile } = options;
  if (options.approve || options.reject || options.answer !== undefined)
    throw new UsageError('--approve, --reject and --answer go with --resume RUN.');
  const root = realFolder(options.workdir ?? config.workdir ?? '.');
  const task = (options.task ?? config.task)?.trim() || undefined;
  const settings = settingsOf(options, config.routing);
  if (settings.onlyModel && !settings.model) throw new UsageError('--only-model needs --model.');
  const repository = asUsage(() => readConfig(root));
  const { api, ...source } = await findWorkflow(options, config, repository.default);
  const { name, definition } = source;
  if (!task && !definition.inputs && state === undefined)
    throw new UsageError('Say what to do with --task "…".');
  const context: ContextData = contextFile === undefined ? {} : await readObject(contextFile);
  const inputs = inputsOf(options.input ?? [], definition, task, root);
  const common = { format: 1, workflow: name, root, task, settings } as const;
  if (api) {
    const session = await attach(api, {
      workflow: name,
      project: root,
      settings: repository,
      task,
      state,
      inputs: { ...context, ...inputs },
    });
    return { session, saved: { ...common, id: session.id, memory: newMemory() } };
  }
  const laidOver = {
    ...source,
    definition: { ...definition, context: { ...definition.context, ...context } },
  };
  const local = startLocal(laidOver, { inputs, state, bindings: repository.checks });
  const saved: Saved = { ...common, id: local.id, memory: newMemory(), local };
  return { session: new LocalSession(local, () => save(saved)), saved };
}

async function reopen(id: string, options: RunOptions, config: Config): Promise<Opened> {
  const saved = load(id);
  saved.settings = settingsOf(options, config.routing, saved.settings);
  realFolder(saved.root);
  if (!saved.local)
    return {
      session: await attach(connect(), { workflow: saved.workflow, project: saved.root, run_id: id }),
      saved,
    };
  const session = new LocalSession(saved.local, () => save(saved));
  session.resume();
  return { session, saved };
}

/** Starts the run that the flags describe, or takes up the one that they name. */
export async function open(options: RunOptions): Promise<Opened> {
  const config = await readRunnerConfig(options.config);
  if (options.resume !== undefined) return reopen(options.resume, options, config);
  const opened = await openNew(options, config);
  forgetAbandoned();
  if (options.state !== undefined) opened.saved.onlyVisit = visitOf(opened.session);
  return opened;
}
