import { TOOLS } from '../calls/tools.ts';
import { getOwn } from '../json.ts';
import { compileState, permitsTool } from '../language/compile-state.ts';
import type { Definition, GuardRef, StateDefinition } from '../language/schema.ts';
import { quoteName, type FindingCollector } from './findings.ts';
import type { StateGraph } from './graph.ts';

function canChangeFiles({ allowed_tools, disallowed_tools, shell, intent }: StateDefinition): boolean {
  const tools = { allowed_tools, disallowed_tools, shell, intent };
  const state = compileState(
    '',
    tools,
    () => ({ kind: 'all', of: [] }),
    () => false,
  );
  return (
    ['edit', 'any'].includes(state.shell) ||
    TOOLS.some(({ kind, name }) => kind === 'edit' && permitsTool(state, name))
  );
}

/** Warns of a state that the agent can leave only once a check passes, and in which it cannot make one pass. */
export function checkDeadEnds(
  report: FindingCollector,
  { guards, checks }: Definition,
  graph: StateGraph,
): void {
  const known = new Map<string, boolean>();
  function needsPass(guard: GuardRef | null | undefined): boolean {
    if (guard == null) return false;
    if (typeof guard === 'string') {
      if (!known.has(guard)) known.set(guard, needsPass(getOwn(guards ?? {}, guard)));
      return known.get(guard) === true;
    }
    const { all, any, field, op, value } = guard as { all?: GuardRef[]; any?: GuardRef[] } & Record<
      string,
      unknown
    >;
    if (all) return all.some(needsPass);
    if (any) return any.every(needsPass);
    if (op !== 'eq' || value !== 'pass') return false;
    return Object.keys(checks ?? {}).some((check) => field === `observed.${check}`);
  }

  for (const { name, state, final, edges } of graph.values()) {
    if (final || edges.length === 0 || state.always || state.safe_next) continue;
    const isStuckOnFailure = edges.every(
      ({ edge }) => typeof edge !== 'string' && [edge.guard, ...(edge.guards ?? [])].some(needsPass),
    );
    if (isStuckOnFailure && !canChangeFiles(state))
      report.add(
        'stuck_on_failure',
        ['states', name],
        `Every way out of ${quoteName(name)} needs a check to pass, but the agent cannot edit there. If the check fails, it is stuck.`,
        'Add an event that leads back to a state that can edit, or allow Edit here.',
      );
  }
}
