import type { Action } from '../calls/types.ts';
import type { Definition, StateDefinition } from '../language/schema.ts';
import { isScratch } from '../rules/files.ts';
import { MAIN_ACTOR, type ActionInput, type Input, type InputLog, type ResultInput } from '../run/inputs.ts';
import { judgeCommand, parseCommand, READ_ONLY_POLICY } from '../shell/index.ts';
import type { RecordedStep } from '../simulate/what-if.ts';

// A run that never changed state has no phases of its own. They are cut at its first and its last edit.

const PHASES = {
  exploring: { next: 'READY', instructions: 'Find out what the task needs. Change nothing yet.' },
  implementing: { next: 'IMPLEMENTED', instructions: 'Make the change.' },
  verifying: { next: 'DONE', instructions: 'Check the change. If it needs more work, send REWORK.' },
};
type Phase = keyof typeof PHASES;

type CallInput = ActionInput | ResultInput;

function editsFiles({ edits, command, place }: Action): boolean {
  if (edits) return !edits.every(isScratch);
  if (command === undefined || !place) return false;
  const context = { place, checks: [], granted: [], created: [] };
  const { files, unnamedFiles } = judgeCommand(READ_ONLY_POLICY, parseCommand(command), context);
  return unnamedFiles || files.some(({ area }) => area === 'project');
}

function splitIntoPhases(steps: readonly RecordedStep[]): Record<Phase, CallInput[]> {
  // What was seen of the working tree belongs to the recorded states, and so does a subagent's branch.
  const inputs = steps.flatMap(({ input }) =>
    input.type === 'action' || input.type === 'result'
      ? { ...input, actor: MAIN_ACTOR, trees: undefined }
      : [],
  );
  const isEdit = inputs.map((input) => input.type === 'action' && editsFiles(input.action));
  const [first, last] = [isEdit.indexOf(true), isEdit.lastIndexOf(true)];
  if (first < 0) return { exploring: inputs, implementing: [], verifying: [] };
  const next = inputs.findIndex(({ type }, index) => index > last && type === 'action');
  const end = next < 0 ? inputs.length : next;
  return {
    exploring: inputs.slice(0, first),
    implementing: inputs.slice(first, end),
    verifying: inputs.slice(end),
  };
}

/** A workflow of the phases that these runs had, with no rules yet, and each run's calls with the moves between them. */
export function inferPhases(runs: (readonly RecordedStep[])[]): { definition: Definition; logs: InputLog[] } {
  const split = runs.map(splitIntoPhases);
  const used = (Object.keys(PHASES) as Phase[]).filter((phase) => split.some((run) => run[phase].length > 0));
  const states = used.map((phase, index): [string, StateDefinition] => {
    const { next, instructions } = PHASES[phase];
    const on = {
      [next]: used[index + 1] ?? 'done',
      ...(phase === 'verifying' && { REWORK: 'implementing' }),
      BLOCKED: 'blocked',
    };
    return [phase, { instructions, on }];
  });
  const meta = { at: 0, actor: MAIN_ACTOR };
  return {
    definition: {
      initial: used[0] ?? 'done',
      states: {
        ...Object.fromEntries(states),
        done: { type: 'final' },
        blocked: { type: 'final', outcome: 'failure' },
      },
    },
    logs: split.map((run) => [
      { type: 'start', ...meta },
      ...used.flatMap((phase): Input[] => [
        ...run[phase],
        { type: 'transition', event: PHASES[phase].next, ...meta },
      ]),
    ]),
  };
}
