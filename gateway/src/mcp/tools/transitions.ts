import { jsonObject, type StepRequest } from '@statewright/api';
import { isFinished } from '@statewright/engine/internal';
import { z } from 'zod';
import type { SteppedRun } from '../../runs/runs.ts';
import type { Services } from '../../services.ts';
import { findCurrentRun, type CurrentRun } from '../caller.ts';
import { defineTool, noRunError, requireRun, runIdArgument } from './tool.ts';
import { toStateView, toStepView } from './views.ts';

/** The notes of the step also tell what people did since the agent last heard. */
const applyAgentInput = ({ runs }: Services, { record, actor, hooked }: CurrentRun, request: StepRequest) =>
  runs.withRun(record.id, async (loaded): Promise<SteppedRun> => {
    const stepped = await runs.step(loaded, { ...request, actor }, { patch: { hooked, news: [] } });
    const { outcome } = stepped;
    if (outcome.verdict !== 'moved' && outcome.verdict !== 'stayed') return stepped;
    return { ...stepped, outcome: { ...outcome, notes: [...loaded.record.news, ...outcome.notes] } };
  });

export const transitionTools = [
  defineTool('get_state', {
    description: 'The current state: its instructions, rules, transitions and context.',
    input: { run_id: runIdArgument },
    readOnly: true,
    run: async (services, caller) => toStateView(services.links, await requireRun(services, caller)),
  }),

  defineTool('transition', {
    description: "Send one of the state's events. The result holds the new state's instructions and rules.",
    input: {
      event: z.string(),
      data: jsonObject.optional().describe("Merged into the run's context"),
      from: z.string().optional().describe('Refuse unless the run is in this state'),
      run_id: runIdArgument,
    },
    async run(services, caller, { event, data, from }) {
      const current = await requireRun(services, caller);
      const stepped = await applyAgentInput(services, current, {
        type: 'transition',
        event,
        data,
        from: from || undefined,
      });
      return toStepView(services.links, stepped, current.actor, ({ from, to, moved }) => ({
        transitioned: moved,
        from,
        to,
      }));
    },
  }),

  defineTool('force_state', {
    description: 'Jump to a state. Only in a workflow with meta.debug.',
    input: { state: z.string(), context: jsonObject.optional(), run_id: runIdArgument },
    async run(services, caller, { state, context }) {
      const current = await requireRun(services, caller);
      const stepped = await applyAgentInput(services, current, { type: 'force', state, context });
      return toStepView(services.links, stepped, current.actor, ({ from, to }) => ({
        forced: true,
        from,
        to,
      }));
    },
  }),

  defineTool('pause', {
    description: 'Pause the run, when the person asks. load_workflow with resume goes on.',
    input: { run_id: runIdArgument },
    async run(services, caller) {
      const current = await requireRun(services, caller);
      const { id, pin } = current.record;
      const stepped = await applyAgentInput(services, current, { type: 'pause' });
      return toStepView(services.links, stepped, current.actor, () => ({
        paused: true,
        workflow: pin.name,
        run_id: id,
      }));
    },
  }),

  defineTool('deactivate', {
    description: 'Abandon the run, when the person asks.',
    input: { run_id: runIdArgument },
    async run(services, caller) {
      const current = await findCurrentRun(services, caller);
      if (!current) throw noRunError();
      const { run } = current.record;
      if (isFinished(run) && !run.held) return { deactivated: true };
      const stepped = await applyAgentInput(services, current, { type: 'deactivate' });
      return toStepView(services.links, stepped, current.actor, () => ({ deactivated: true }));
    },
  }),
];
