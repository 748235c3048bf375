import { getOwn } from '../json.ts';
import { resolveDefinition } from './bases.ts';
import { compileState } from './compile-state.ts';
import { createConditionCompiler } from './conditions.ts';
import { listInvokedWorkflows } from './edges.ts';
import type { Extension } from './extension.ts';
import { compileGlobs } from './globs.ts';
import type { Definition } from './schema.ts';
import type { State, Workflow } from './workflow.ts';

/** Makes a validated definition ready for `step`. Do it once per version: the result is never changed. */
export function compile(
  definition: Definition | Extension,
  children: Readonly<Record<string, Definition | Extension>> = {},
): Workflow {
  const compiled = new Map<string, Workflow | undefined>();

  function child(name: string): [string, Workflow][] {
    const source = getOwn(children, name);
    if (!source) return [];
    if (!compiled.has(name))
      compiled.set(name, undefined).set(name, compileOne(name, resolveDefinition(source, children), child));
    const workflow = compiled.get(name);
    if (!workflow) throw new Error(`The workflow "${name}" invokes itself.`);
    return [[name, workflow]];
  }

  return compileOne('', resolveDefinition(definition, children), child);
}

function compileOne(
  scope: string,
  definition: Definition,
  child: (name: string) => [string, Workflow][],
): Workflow {
  const meta = definition.meta ?? {};
  const condition = createConditionCompiler(definition);
  const checks = new Map(
    Object.entries(definition.checks ?? {}).map(([name, { commands, flags }]) => [
      name,
      commands.map((text) => ({ text, flags: flags ?? [] })),
    ]),
  );
  const states = new Map(
    Object.entries(definition.states).map(([name, state]) => [
      name,
      compileState(name, state, condition, (check) => checks.has(check)),
    ]),
  );
  const interrupts = Object.entries(definition.interrupts ?? {}).map(([name, { trigger, target }]) => ({
    name,
    pattern: trigger.file_pattern,
    matches: compileGlobs([trigger.file_pattern], 'restrict'),
    target,
  }));
  const children = new Map(listInvokedWorkflows(definition).flatMap(child));
  const locked =
    meta.locked ?? ([...states.values()].some(hasGate) || [...children.values()].some((one) => one.locked));
  return { scope, definition, meta, states, checks, interrupts, children, locked };
}

const hasGate = ({ definition, events }: State): boolean =>
  !!definition.approve_tools?.length || [...events.values()].flat().some((edge) => edge.approval);

/** A workflow and all that it invokes, at any depth, each once. */
export function listWorkflows(root: Workflow): Workflow[] {
  const all = new Set([root]);
  for (const workflow of all) for (const child of workflow.children.values()) all.add(child);
  return [...all];
}

/** Whether a guard rests on a check, which only a hook or the runner can witness. */
export const needsObservedChecks = (root: Workflow): boolean =>
  listWorkflows(root).some(({ states }) => [...states.values()].some((state) => state.exitChecks.length > 0));
