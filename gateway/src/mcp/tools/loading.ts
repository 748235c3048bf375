import { jsonObject } from '@statewright/api';
import { needsObservedChecks } from '@statewright/engine/internal';
import { z } from 'zod';
import { forbidden, HttpError } from '../../errors.ts';
import type { Services } from '../../services.ts';
import { loadRun, type LoadRequest } from '../../sessions/loading.ts';
import type { ToolCaller, CurrentRun } from '../caller.ts';
import { defineTool, runIdArgument } from './tool.ts';
import { toPendingView, toStateView } from './views.ts';
import { listLoadableWorkflows } from './workflows.ts';

function listLoadWarnings({ record, workflow, hooked }: CurrentRun): string[] {
  const advisory =
    "Advisory: no hook of this session has been heard from, so nothing checks the host's own tools. Keep to the rules yourself, " +
    'tell the person (`statewright doctor` finds the cause), and pass run_id to the other workflow tools.';
  const unwitnessed =
    'This workflow cannot be finished here: it has checks, and only a hook or sw-agent can witness one.';
  const draft = 'This is an unpublished draft. It can only narrow what you may do.';
  return [
    !hooked && advisory,
    !hooked && needsObservedChecks(workflow) && unwitnessed,
    record.run.draft && draft,
  ].filter((one) => one !== false);
}

async function rethrowWithWorkflowNames(
  services: Services,
  key: ToolCaller['key'],
  name: string,
  error: unknown,
): Promise<never> {
  if (!(error instanceof HttpError) || error.status !== 404 || (await services.catalog.find(name)))
    throw error;
  const names = (await listLoadableWorkflows(services, { key })).slice(0, 50).map(({ name }) => name);
  throw new HttpError(error.status, error.code, `${error.message} The workflows are: ${names.join(', ')}.`);
}

async function loadWorkflow(
  services: Services,
  { key, session, actor }: ToolCaller,
  request: Omit<LoadRequest, 'actor'>,
) {
  if (!session || key.role !== 'agent') throw forbidden('A runner drives one run, and cannot load another.');
  return services.sessions.withSession(key, session, async (context) => {
    const result = await loadRun(services, context, { ...request, actor }).catch((error: unknown) =>
      rethrowWithWorkflowNames(services, key, request.name, error),
    );
    if ('leaving' in result) {
      return {
        ...toPendingView(services.links, result.leaving),
        note: 'Nothing is loaded yet. Once a person lets you leave this run, load again.',
      };
    }
    const { record, workflow } = result.loaded;
    const current = {
      record,
      workflow,
      actor: result.actor,
      hooked: record.hooked || context.session.host !== undefined,
    };
    const state = toStateView(services.links, current);
    const warnings = listLoadWarnings(current);
    return {
      loaded: record.pin.name,
      initial_state: workflow.definition.initial,
      states: [...workflow.states.keys()],
      run_id: record.id,
      resumed: result.resumed,
      branch: request.branch,
      enforcement: state.enforcement,
      warnings: warnings.length > 0 ? warnings : undefined,
      state_snapshot: state,
    };
  });
}

export const loadingTools = [
  defineTool('load_workflow', {
    description: "Start a workflow, and get its first state's instructions and rules.",
    input: {
      name: z.string(),
      resume: z.boolean().optional().describe('Go on with the paused run'),
      run_id: runIdArgument,
      branch: z.string().optional().describe('As a subagent, take this branch of a fork'),
      inputs: jsonObject.optional(),
    },
    run: (services, caller, args) =>
      loadWorkflow(services, caller, {
        ...args,
        run_id: args.run_id || undefined,
        branch: args.branch || undefined,
      }),
  }),

  defineTool('start', {
    description: 'The same as load_workflow.',
    input: { workflow: z.string(), inputs: jsonObject.optional() },
    run: (services, caller, { workflow, inputs }) =>
      loadWorkflow(services, caller, { name: workflow, inputs }),
  }),
];
