import { listWorkflows } from '../language/compile.ts';
import type { Workflow } from '../language/workflow.ts';
import type { CheckRef, Run } from '../run/run.ts';
import type { CheckCommand } from '../shell/index.ts';
import { shellQuote } from '../text.ts';

/** A command whose exit status is evidence. */
export interface ProvingCommand extends CheckCommand {
  scope: string;
  check: string;
  /** It comes from the repository's settings, and replaces the workflow's own commands. */
  bound: boolean;
  proves: CheckRef[];
}

export const findBoundCommands = (run: Run, check: string): string[] | undefined =>
  run.bindings.find((binding) => binding.check === check)?.commands;

function buildProvingCommands({ scope, checks }: Workflow, run: Run): ProvingCommand[] {
  return [...checks].flatMap(([check, alternatives]) => {
    const bound = findBoundCommands(run, check);
    const proving = (text: string, flags: readonly string[], commands: string[]): ProvingCommand => ({
      text,
      flags,
      scope,
      check,
      bound: !!bound,
      proves: commands.map((command) => ({ scope, check, command })),
    });
    if (!bound) return alternatives.map(({ text, flags }) => proving(text, flags, [text]));
    const name = /^[\w.:-]+$/.test(check) ? check : shellQuote(check);
    return [
      ...bound.map((text) => proving(text, alternatives[0]?.flags ?? [], [text])),
      proving(`statewright check ${name}`, [], bound),
    ];
  });
}

// The shell guard keeps its parse of each command by object, so a run must get the same objects again.
const cache = new WeakMap<Workflow, Map<string, ProvingCommand[]>>();
const MAX_CACHED_BINDINGS = 64;

/** The commands of every check in a run, its children's included. */
export function listProvingCommands(root: Workflow, run: Run): ProvingCommand[] {
  const key = run.bindings.length > 0 ? JSON.stringify(run.bindings) : '';
  let byBindings = cache.get(root);
  if (!byBindings || byBindings.size > MAX_CACHED_BINDINGS)
    cache.set(root, (byBindings = new Map<string, ProvingCommand[]>()));
  let found = byBindings.get(key);
  if (!found)
    byBindings.set(
      key,
      (found = listWorkflows(root).flatMap((workflow) => buildProvingCommands(workflow, run))),
    );
  return found;
}
