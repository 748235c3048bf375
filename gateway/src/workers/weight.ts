// Estimates of what work will cost. Light work stays on the main thread, where it is done sooner than handed over.
import { listWorkflows, type Action, type Workflow } from '@statewright/engine/internal';

const MAX_LIGHT_COMMAND = 4 * 1024;
const MAX_LIGHT_INPUT = 32 * 1024;
const MAX_LIGHT_GLOBS = 1000;
/** Matching takes time in proportion to the length of the globs times that of the paths. */
const MAX_LIGHT_MATCHING = 1_000_000;
/** Stands for a value's key and punctuation. */
const CHARACTERS_PER_VALUE = 8;

/** Roughly the length of a value's JSON, without building it.  */
export function measureJson(value: unknown): number {
  if (typeof value === 'string') return value.length + CHARACTERS_PER_VALUE;
  if (typeof value !== 'object' || value === null) return CHARACTERS_PER_VALUE;
  let size = CHARACTERS_PER_VALUE;
  if (Array.isArray(value)) for (const item of value) size += measureJson(item);
  else for (const key in value) size += measureJson((value as Record<string, unknown>)[key]);
  return size;
}

const globLengths = new WeakMap<Workflow, number>();

/** The most characters of globs that one step may have to match. */
function measureGlobs(root: Workflow): number {
  let longest = globLengths.get(root);
  if (longest !== undefined) return longest;
  longest = 0;
  for (const { definition } of listWorkflows(root))
    for (const { allowed_paths, blocked_paths } of Object.values(definition.states))
      longest = Math.max(longest, measureJson([allowed_paths, blocked_paths, definition.interrupts]));
  globLengths.set(root, longest);
  return longest;
}

export function isHeavyStep(workflow: Workflow, input: { type: string; action?: Action }): boolean {
  if ((input.action?.command?.length ?? 0) > MAX_LIGHT_COMMAND) return true;
  const size = measureJson(input);
  const globs = measureGlobs(workflow);
  return size > MAX_LIGHT_INPUT || globs > MAX_LIGHT_GLOBS || size * globs > MAX_LIGHT_MATCHING;
}
