import { parseJson } from '../ui/json.ts';

type Context = Record<string, unknown>;

/** The fields of `text` that differ from `before`, or undefined when none does. */
export function findContextEdits(before: Context, text: string): Context | undefined {
  const after = parseContext(text);
  const removed = Object.keys(before).find((name) => !Object.hasOwn(after, name));
  if (removed !== undefined) throw new Error(`A field cannot be removed. Set "${removed}" to null instead.`);
  const changed = Object.entries(after).filter(
    ([name, value]) => !Object.hasOwn(before, name) || JSON.stringify(value) !== JSON.stringify(before[name]),
  );
  return changed.length > 0 ? Object.fromEntries(changed) : undefined;
}

function parseContext(text: string): Context {
  const value = parseJson(text, 'The edited context');
  if (typeof value === 'object' && value !== null && !Array.isArray(value)) return value as Context;
  throw new Error('The edited context must be a JSON object.');
}
