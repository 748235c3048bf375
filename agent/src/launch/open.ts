import { ApiError, createClient, type ApiClient, type RunnerStart } from '@statewright/api';
import { loadCredentials, readConfig, requireCredentials, toRepositorySettings } from '@statewright/client';
import { resolveChecks } from '@statewright/client/checks';
import { applyExtension, TEMPLATES, type ContextData } from '@statewright/engine/internal';
import { UsageError } from '../errors.ts';
import { createMemory } from '../loop/conversation.ts';
import { currentVisitNumber } from '../loop/run-context.ts';
import { GatewaySession } from '../session/gateway.ts';
import { LocalSession, startLocalRun, type WorkflowSource } from '../session/local.ts';
import { readRunnerConfig, type RunnerConfig } from './config.ts';
import { withUsageErrors, readJsonObject, requireFolder } from './files.ts';
import { parseInputFlags } from './inputs.ts';
import { resolveSettings, type RunOptions } from './options.ts';
import { deleteAbandonedRuns, loadSavedRun, saveRun, type SavedRun } from './saved-runs.ts';
import { UNGUARDED_WORKFLOW, loadWorkflowFile, isWorkflowFileName, loadTemplate } from './workflow-source.ts';

export interface OpenedRun {
  session: LocalSession | GatewaySession;
  saved: SavedRun;
  /** About the repository's settings. */
  warnings?: string[];
}

export function connectToGateway(): ApiClient {
  const { url, key } = withUsageErrors(requireCredentials);
  return createClient({ url, token: key });
}

/** A 4xx reply means that the user's input was bad. Any other error is a failure of the gateway. */
function rethrowAsUsageError(error: unknown): never {
  throw error instanceof ApiError && error.status >= 400 && error.status < 500
    ? new UsageError(error.message)
    : error;
}

async function attachGatewayRun(api: ApiClient, body: RunnerStart): Promise<GatewaySession> {
  return GatewaySession.attach(
    api,
    await api.request('POST /api/runner/runs', { body }).catch(rethrowAsUsageError),
  );
}

/** A file always runs locally. A name is looked up at the gateway, if one is configured, and then among the templates. */
export async function findWorkflow(
  { workflow: flag, control, local, config: file }: RunOptions,
  config: RunnerConfig,
  preferred?: string,
): Promise<WorkflowSource & { api?: ApiClient }> {
  const workflow = flag ?? config.workflow ?? preferred ?? 'bugfix';
  if (control) return UNGUARDED_WORKFLOW;
  if (typeof workflow !== 'string') return loadWorkflowFile(file ?? '', JSON.stringify(workflow));
  if (isWorkflowFileName(workflow)) return loadWorkflowFile(workflow);
  if (local || !withUsageErrors(loadCredentials)) return loadTemplate(workflow);
  const api = connectToGateway();
  try {
    const { definition, base } = await api.request('GET /api/workflows/:name', {
      params: { name: workflow },
      query: { version: 'published' },
    });
    return { name: workflow, definition: applyExtension(definition, base), children: {}, api };
  } catch (error) {
    if (error instanceof ApiError && error.status === 404 && Object.hasOwn(TEMPLATES, workflow))
      return loadTemplate(workflow);
    return rethrowAsUsageError(error);
  }
}

async function openNewRun(options: RunOptions, config: RunnerConfig): Promise<OpenedRun> {
  const { state, contextFile } = options;
  if (options.approve || options.reject || options.answer !== undefined)
    throw new UsageError('--approve, --reject and --answer go with --resume RUN.');
  const root = requireFolder(options.workdir ?? config.workdir ?? '.');
  const task = (options.task ?? config.task)?.trim() || undefined;
  const settings = resolveSettings(options, config.routing);
  if (settings.onlyModel && !settings.model) throw new UsageError('--only-model needs --model.');
  const repository = withUsageErrors(() => readConfig(root));
  const { api, ...source } = await findWorkflow(options, config, repository.default);
  const { name, definition } = source;
  if (!task && !definition.inputs && state === undefined)
    throw new UsageError('Say what to do with --task "…".');
  const context: ContextData = contextFile === undefined ? {} : await readJsonObject(contextFile);
  const inputs = parseInputFlags(options.input ?? [], definition, task, root);
  const common = { format: 1, workflow: name, root, task, settings } as const;
  const projectChecks = await resolveChecks(root, repository, process.env);
  if (api) {
    const session = await attachGatewayRun(api, {
      workflow: name,
      project: root,
      settings: toRepositorySettings(repository, projectChecks),
      task,
      state,
      inputs: { ...context, ...inputs },
    });
    return {
      session,
      saved: { ...common, id: session.id, memory: createMemory() },
      warnings: repository.warnings,
    };
  }
  const sourceWithContext = {
    ...source,
    definition: { ...definition, context: { ...definition.context, ...context } },
  };
  const local = startLocalRun(sourceWithContext, { inputs, state, projectChecks });
  const saved: SavedRun = { ...common, id: local.id, memory: createMemory(), local };
  return { session: new LocalSession(local, () => saveRun(saved)), saved, warnings: repository.warnings };
}

async function reopenSavedRun(id: string, options: RunOptions, config: RunnerConfig): Promise<OpenedRun> {
  const saved = loadSavedRun(id);
  saved.settings = resolveSettings(options, config.routing, saved.settings);
  requireFolder(saved.root);
  if (!saved.local)
    return {
      session: await attachGatewayRun(connectToGateway(), {
        workflow: saved.workflow,
        project: saved.root,
        run_id: id,
      }),
      saved,
    };
  const session = new LocalSession(saved.local, () => saveRun(saved));
  session.resume();
  return { session, saved };
}

/** Starts the run that the flags describe, or takes up the one that they name. */
export async function openRun(options: RunOptions): Promise<OpenedRun> {
  const config = await readRunnerConfig(options.config);
  if (options.resume !== undefined) return reopenSavedRun(options.resume, options, config);
  const opened = await openNewRun(options, config);
  deleteAbandonedRuns();
  if (options.state !== undefined) opened.saved.onlyVisit = currentVisitNumber(opened.session);
  return opened;
}
