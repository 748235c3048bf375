import { jsonObject } from '@statewright/api';
import { isFinished } from '@statewright/engine/internal';
import { z } from 'zod';
import type { Request, Stepped } from '../../runs/runs.ts';
import type { Services } from '../../services.ts';
import { currentRun, type Current } from '../caller.ts';
import { defineTool, noRun, requireRun, runId } from './tool.ts';
import { stateView, stepView } from './views.ts';

/** The notes of the step also tell what people did since the agent last heard. */
const take = ({ runs }: Services, { record, actor, hooked }: Current, request: Request) =>
  runs.with(record.id, async (held): Promise<Stepped> => {
    const stepped = await runs.step(held, { ...request, actor }, { patch: { hooked, news: [] } });
    const { outcome } = stepped;
    if (outcome.verdict !== 'moved' && outcome.verdict !== 'stayed') return stepped;
    return { ...stepped, outcome: { ...outcome, notes: [...held.record.news, ...outcome.notes] } };
  });

export const movingTools = [
  defineTool('get_state', {
    description: 'The current state: its instructions, rules, transitions and context.',
    input: { run_id: runId },
    readOnly: true,
    run: async (services, caller) => stateView(services.links, await requireRun(services, caller)),
  }),

  defineTool('transition', {
    description: "Send one of the state's events. The result holds the new state's instructions and rules.",
    input: {
      event: z.string(),
      data: jsonObject.optional().describe("Merged into the run's context"),
      from: z.string().optional().describe('Refuse unless the run is in this state'),
      run_id: runId,
    },
    async run(services, caller, { event, data, from }) {
      const current = await requireRun(services, caller);
      const stepped = await take(services, current, {
        type: 'transition',
        event,
        data,
        from: from || undefined,
      });
      return stepView(services.links, stepped, current.actor, ({ from, to, moved }) => ({
        transitioned: moved,
        from,
        to,
      }));
    },
  }),

  defineTool('force_state', {
    description: 'Jump to a state. Only in a workflow with meta.debug.',
    input: { state: z.string(), context: jsonObject.optional(), run_id: runId },
    async run(services, caller, { state, context }) {
      const current = await requireRun(services, caller);
      const stepped = await take(services, current, { type: 'force', state, context });
      return stepView(services.links, stepped, current.actor, ({ from, to }) => ({ forced: true, from, to }));
    },
  }),

  defineTool('pause', {
    description: 'Pause the run, when the person asks. load_workflow with resume goes on.',
    input: { run_id: runId },
    async run(services, caller) {
      const current = await requireRun(services, caller);
      const { id, pin } = current.record;
      const stepped = await take(services, current, { type: 'pause' });
      return stepView(services.links, stepped, current.actor, () => ({
        paused: true,
        workflow: pin.name,
        run_id: id,
      }));
    },
  }),

  defineTool('deactivate', {
    description: 'Abandon the run, when the person asks.',
    input: { run_id: runId },
    async run(services, caller) {
      const current = await currentRun(services, caller);
      if (!current) throw noRun();
      const { run } = current.record;
      if (isFinished(run) && !run.held) return { deactivated: true };
      const stepped = await take(services, current, { type: 'deactivate' });
      return stepView(services.links, stepped, current.actor, () => ({ deactivated: true }));
    },
  }),
];
