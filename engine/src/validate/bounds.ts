import { exceedsBytes, isRecord } from '../json.ts';
import { LIMITS } from '../limits.ts';
import { createFinding, type Finding, type PathSegments } from './findings.ts';

export const createTooLargeFinding = (): Finding =>
  createFinding(
    'limit',
    [],
    `The workflow is larger than ${LIMITS.fileBytes / 1024 / 1024} MiB.`,
    'Move parts of it into workflows of their own, and invoke those.',
  );

export const createTooDeepFinding = (segments: PathSegments): Finding =>
  createFinding(
    'limit',
    segments.slice(0, 4),
    `Objects and lists are nested more than ${LIMITS.nesting} deep.`,
    'Flatten the data, or give the inner guards names.',
  );

/** The first thing that makes a value unsafe to walk or to store as JSON. */
function findUnsafeValue(root: unknown): Finding | undefined {
  const at: PathSegments = [];
  let size = 0;
  function visit(value: unknown): Finding | undefined {
    size += typeof value === 'string' ? value.length + 1 : 1;
    if (size > LIMITS.fileBytes) return createTooLargeFinding();
    if (typeof value === 'number' && !Number.isFinite(value))
      return createFinding('bad_value', [...at], 'This number is not finite.', 'Write an ordinary number.');
    if (typeof value !== 'object' || value === null) return undefined;
    if (at.length >= LIMITS.nesting) return createTooDeepFinding(at);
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
export function findExceededLimit(definition: unknown): Finding | undefined {
  const found = findUnsafeValue(definition);
  if (found || !isRecord(definition)) return found;
  if (exceedsBytes(JSON.stringify(definition), LIMITS.fileBytes)) return createTooLargeFinding();
  const states = isRecord(definition.states) ? Object.keys(definition.states).length : 0;
  if (states <= LIMITS.states) return undefined;
  const message = `The workflow has ${states} states, and the limit is ${LIMITS.states}.`;
  return createFinding('limit', ['states'], message, createTooLargeFinding().hint);
}
