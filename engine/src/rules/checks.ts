import { workflowsOf } from '../language/compile.ts';
import type { Workflow } from '../language/workflow.ts';
import type { Evidence, Proof, Run } from '../run/run.ts';
import type { CheckCommand } from '../shell/index.ts';

/** A command whose exit status is evidence. */
export interface Prover extends CheckCommand {
  scope: string;
  check: string;
  /** It is the repository's, not the workflow's. */
  bound: boolean;
  proves: Proof[];
}

const boundCommands = (run: Run, check: string): string[] | undefined =>
  run.bindings.find((binding) => binding.check === check)?.commands;

function proversFor({ scope, checks }: Workflow, run: Run): Prover[] {
  return [...checks].flatMap(([check, alternatives]) => {
    const bound = boundCommands(run, check);
    const prover = (text: string, flags: readonly string[], commands: string[]): Prover => ({
      text,
      flags,
      scope,
      check,
      bound: !!bound,
      proves: commands.map((command) => ({ scope, check, command })),
    });
    if (!bound) return alternatives.map(({ text, flags }) => prover(text, flags, [text]));
    const name = /^[\w.:-]+$/.test(check) ? check : `'${check.replaceAll("'", `'\\''`)}'`;
    return [
      ...bound.map((text) => prover(text, alternatives[0]?.flags ?? [], [text])),
      prover(`statewright check ${name}`, [], bound),
    ];
  });
}

// The shell guard keeps its parse of each command by object, so a run must get the same objects again.
const cache = new WeakMap<Workflow, Map<string, Prover[]>>();
const CACHED_BINDINGS = 64;

/** The commands of every check in a run, its children's included. */
export function proversOf(root: Workflow, run: Run): Prover[] {
  const key = run.bindings.length > 0 ? JSON.stringify(run.bindings) : '';
  let byBindings = cache.get(root);
  if (!byBindings || byBindings.size > CACHED_BINDINGS)
    cache.set(root, (byBindings = new Map<string, Prover[]>()));
  let provers = byBindings.get(key);
  if (!provers)
    byBindings.set(key, (provers = workflowsOf(root).flatMap((workflow) => proversFor(workflow, run))));
  return provers;
}

/** `observed.<check>`, as one workflow of the run defines that check. */
export function observedCheck(run: Run, scope: string, check: string): Evidence['result'] | undefined {
  const seen = run.evidence.filter(
    (one) => one.check === check && one.scope === scope && one.since === run.changes,
  );
  const bound = boundCommands(run, check);
  if (!bound) return seen.at(-1)?.result;
  if (seen.some(({ result }) => result === 'fail')) return 'fail';
  return bound.every((command) => seen.some((one) => one.command === command)) ? 'pass' : undefined;
}
