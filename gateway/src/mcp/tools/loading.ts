import { jsonObject } from '@statewright/api';
import { needsObservedChecks } from '@statewright/engine/internal';
import { z } from 'zod';
import { forbidden, Problem } from '../../errors.ts';
import type { Services } from '../../services.ts';
import { load, type LoadRequest } from '../../sessions/loading.ts';
import type { Caller, Current } from '../caller.ts';
import { defineTool, runId } from './tool.ts';
import { pendingView, stateView } from './views.ts';
import { loadable } from './workflows.ts';

function warningsFor({ record, workflow, hooked }: Current): string[] {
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

async function withNames(
  services: Services,
  key: Caller['key'],
  name: string,
  error: unknown,
): Promise<never> {
  if (!(error instanceof Problem) || error.status !== 404 || (await services.catalog.find(name))) throw error;
  const names = (await loadable(services, { key })).slice(0, 50).map(({ name }) => name);
  throw new Problem(error.status, error.code, `${error.message} The workflows are: ${names.join(', ')}.`);
}

async function loadWorkflow(
  services: Services,
  { key, session, actor }: Caller,
  request: Omit<LoadRequest, 'actor'>,
) {
  if (!session || key.role !== 'agent') throw forbidden('A runner drives one run, and cannot load another.');
  return services.sessions.with(key, session, async (seat) => {
    const loaded = await load(services, seat, { ...request, actor }).catch((error: unknown) =>
      withNames(services, key, request.name, error),
    );
    if ('leaving' in loaded) {
      return {
        ...pendingView(services.links, loaded.leaving),
        note: 'Nothing is loaded yet. Once a person lets you leave this run, load again.',
      };
    }
    const { record, workflow } = loaded.held;
    const current = {
      record,
      workflow,
      actor: loaded.actor,
      hooked: record.hooked || seat.session.host !== undefined,
    };
    const state = stateView(services.links, current);
    const warnings = warningsFor(current);
    return {
      loaded: record.pin.name,
      initial_state: workflow.definition.initial,
      states: [...workflow.states.keys()],
      run_id: record.id,
      resumed: loaded.resumed,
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
      run_id: runId,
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
