import { workflowsOf, type Context } from '@statewright/engine';
import { readFileSync, statSync } from 'node:fs';
import type { EventBody } from '../events.ts';
import { preview } from '../text.ts';
import { inside, shown } from '../tools/workdir.ts';
import type { Ending } from './drive.ts';
import { isFileIn } from './perform.ts';
import { viewOf, type Work } from './work.ts';

export const EXIT = { success: 0, failure: 1, usage: 2, paused: 3, interrupted: 130 } as const;

const UPLOAD_BYTES = 20 * 1024 * 1024;

export function begin({ session, emit }: Work): void {
  const { id, name, url, workflow } = session;
  emit({
    event: 'machine_loaded',
    workflow: name,
    run_id: id,
    states: [...workflow.states.keys()],
    state: viewOf(session).state,
    url,
  });
}

/** What `meta.result` names, as far as the run has made it. */
function resultsOf({ session: { workflow, run }, root }: Work): { fields: Context; files: string[] } {
  const declared = workflowsOf(workflow).flatMap(({ definition }) => [
    definition.inputs,
    ...Object.values(definition.states).map(({ output }) => output),
  ]);
  const holdsFile = (name: string): boolean => declared.some((fields) => fields?.[name]?.type === 'file');
  const context = new Map(Object.entries(run.frame.context));
  const wanted = (workflow.meta.result ?? []).map((entry) =>
    typeof entry === 'string' ? { field: entry, file: undefined } : entry,
  );
  const names = wanted.flatMap(({ field }) => (field && context.has(field) ? [field] : []));
  const paths = [
    ...wanted.map(({ file }) => file),
    ...names.filter(holdsFile).map((name) => context.get(name)),
  ];
  return {
    fields: Object.fromEntries(
      names.filter((name) => !holdsFile(name)).map((name) => [name, context.get(name)]),
    ),
    files: [
      ...new Set(
        paths.flatMap((path) =>
          typeof path === 'string' && isFileIn(root, path) ? [shown(root, inside(root, path))] : [],
        ),
      ),
    ],
  };
}

async function deliver(work: Work): Promise<void> {
  const { session, root, emit } = work;
  const { fields, files } = resultsOf(work);
  for (const name of session.upload ? files : []) {
    const path = inside(root, name);
    if (statSync(path).size <= UPLOAD_BYTES) await session.upload?.(name, readFileSync(path));
    else
      emit({ event: 'notice', kind: 'result', message: `${name} is over 20 MiB, so it stays at ${path}.` });
  }
  if (files.length + Object.keys(fields).length > 0) emit({ event: 'result', fields, files });
}

/** The event that closes the stream, and the exit status. `resume` is the command that goes on with the run. */
export function closing(
  { session, settings, oneState }: Work,
  ending: Ending,
  resume?: string,
): { event: EventBody; exit: number } {
  const { status, pending } = session.run;
  switch (ending.kind) {
    case 'over': {
      if (status === 'paused')
        return { event: { event: 'paused', reason: 'The run was paused.', resume }, exit: EXIT.paused };
      const success =
        status === 'completed' || (Boolean(oneState) && (status === 'active' || status === 'waiting'));
      const event = {
        event: 'completed',
        steps: ending.steps,
        success,
        state: viewOf(session).state,
        status,
      } as const;
      return { event, exit: success ? EXIT.success : EXIT.failure };
    }
    case 'waiting':
      return {
        event: {
          event: 'paused',
          reason: `The run waits for ${pending ? 'approval' : 'an answer'}.`,
          resume,
        },
        exit: EXIT.paused,
      };
    case 'interrupted':
      return {
        event: { event: 'paused', reason: 'The runner was stopped.', resume },
        exit: EXIT.interrupted,
      };
    case 'out_of_steps':
      return { event: { event: 'aborted', max_steps: settings.maxSteps, resume }, exit: EXIT.failure };
    case 'stuck':
      return { event: { event: 'agent_failed', error: ending.error }, exit: EXIT.failure };
    case 'unavailable':
      return { event: { event: 'agent_failed', error: ending.error, resume }, exit: EXIT.failure };
  }
}

/** Leaves a run that this runner owns ended or resumable, never active with nobody at work, and hands over its results. */
export async function settle(work: Work, ending: Ending): Promise<void> {
  const { session, settings } = work;
  if (session.run.status === 'active') {
    const stopped =
      ending.kind === 'out_of_steps'
        ? `The runner stopped after ${settings.maxSteps} steps.`
        : 'The runner stopped.';
    await session.send({
      type: ending.kind === 'stuck' ? 'fail' : 'suspend',
      reason: preview('error' in ending ? ending.error : stopped, 2000),
    });
  }
  if (ending.kind === 'over') await deliver(work);
}
