import { formatPath, LIMITS } from '@statewright/engine/internal';
import type { z } from 'zod';
import { badRequest, HttpError } from '../errors.ts';
import { describeIssue } from './issue-messages.ts';

const ISSUES_SHOWN = 5;
/** Leaves room for the engine to name its own limit, and keeps recursion far from the end of the stack. */
const MAX_DEPTH = 4 * LIMITS.nesting;

function isTooDeep(value: unknown, depth = 0): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return depth > MAX_DEPTH || Object.values(value).some((part) => isTooDeep(part, depth + 1));
}

/** A body is JSON whatever its content type says, and an empty one is `{}`. */
export function parseBody(text: string): unknown {
  let value: unknown;
  try {
    value = JSON.parse(text.replace(/^\uFEFF/, '') || '{}');
  } catch (error) {
    throw new HttpError(400, 'bad_json', `The body is not JSON: ${(error as Error).message}.`);
  }
  // Each level takes two brackets, so a short body need not be walked.
  if (text.length > 2 * MAX_DEPTH && isTooDeep(value))
    throw badRequest(`The body is nested more than ${LIMITS.nesting} levels deep.`);
  return value;
}

export function parseWithSchema<S extends z.ZodType>(schema: S, value: unknown, whole: string): z.output<S> {
  // Options slow zod down, so the wording is asked for only once a value has failed.
  const plain = schema.safeParse(value);
  const parsed = plain.success ? plain : schema.safeParse(value, { error: describeIssue });
  if (parsed.success) return parsed.data;
  const issues = parsed.error.issues.slice(0, ISSUES_SHOWN).map(({ path, message }) => {
    const where = formatPath(path.filter((segment) => typeof segment !== 'symbol')) || whole;
    return `${where}: ${message}`.slice(0, 300);
  });
  throw badRequest(`${issues.join('; ')}.`);
}
