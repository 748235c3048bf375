import { exceeds, isRecord } from '../json.ts';
import { LIMITS } from '../limits.ts';
import { finding, type Finding, type Segments } from './findings.ts';

export const tooLarge = (): Finding =>
  finding(
    'limit',
    [],
    `The workflow is larger than ${LIMITS.fileBytes / 1024 / 1024} MiB.`,
    'Move parts of it into workflows of their own, and invoke those.',
  );

export const tooDeep = (segments: Segments): Finding =>
  finding(
    'limit',
    segments.slice(0, 4),
    `Objects and lists are nested more than ${LIMITS.nesting} deep.`,
    'Flatten the data, or give the inner guards names.',
  );

/** The first thing that makes a value unsafe to walk or to store as JSON. */
function unsafe(root: unknown): Finding | undefined {
  const at: Segments = [];
  let size = 0;
  function visit(value: unknown): Finding | undefined {
    size += typeof value === 'string' ? value.length + 1 : 1;
    if (size > LIMITS.fileBytes) return tooLarge();
    if (typeof value === 'number' && !Number.isFinite(value))
      return finding('bad_value', [...at], 'This number is not finite.', 'Write an ordinary number.');
    if (typeof value !== 'object' || value === null) return undefined;
    if (at.length >= LIMITS.nesting) return tooDeep(at);
    for (const [key, inner] of Array.isArray(value) ? value.entries() : Object.entries(value)) {
      if (typeof key === 'string') size += key.length;
      at.push(key);
      const found = visit(inner);
      if (found) return found;
      at.pop();
    }
    return undefined;
  }
  return visit(root);
}

/** The limit that a definition breaks, if any. Nothing else should be checked then. */
export function outOfBounds(definition: unknown): Finding | undefined {
  const found = unsafe(definition);
  if (found || !isRecord(definition)) return found;
  if (exceeds(JSON.stringify(definition), LIMITS.fileBytes)) return tooLarge();
  const states = isRecord(definition.states) ? Object.keys(definition.states).length : 0;
  if (states <= LIMITS.states) return undefined;
  const message = `The workflow has ${states} states, and the limit is ${LIMITS.states}.`;
  return finding('limit', ['states'], message, tooLarge().hint);
}
