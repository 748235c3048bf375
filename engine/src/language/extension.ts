// A workflow with `extends` holds only its differences from another. Both may be drafts of any shape, so nothing here
// assumes one: the validator checks the result.
import { getOwn, isRecord, isSameJson, toCanonicalJson } from '../json.ts';
import { LIMITS } from '../limits.ts';
import type { Definition } from './schema.ts';

type Fields = Record<string, unknown>;
type Path = readonly string[];

/** A workflow as it is written when it extends another. */
export type Extension = { extends: string } & Fields;

export const getBaseName = (definition: unknown): string | undefined =>
  isRecord(definition) && typeof definition.extends === 'string' ? definition.extends : undefined;

/** `{"add": […], "remove": […]}`, written in place of a list. */
export const isListChange = (value: unknown): value is { add?: unknown[]; remove?: unknown[] } =>
  isRecord(value) &&
  Object.keys(value).length > 0 &&
  Object.entries(value).every(([key, items]) => (key === 'add' || key === 'remove') && Array.isArray(items));

const isTransition = ([section, , key, ...rest]: Path): boolean =>
  section === 'states' && key === 'on' && rest.length === 1;

/** Guards and data are replaced whole: half of one merged with half of another would mean something that nobody wrote. */
const isReplacedWhole = (path: Path): boolean =>
  (path.length === 2 && (path[0] === 'guards' || path[0] === 'context')) ||
  (isTransition(path.slice(0, -1)) && (path.at(-1) === 'guard' || path.at(-1) === 'input'));

/** Without these lists a state allows everything, so there is nothing to add to. */
export const allowsAllWhenAbsent = ([section, , key, ...rest]: Path): boolean =>
  section === 'states' && rest.length === 0 && (key === 'allowed_tools' || key === 'allowed_paths');

export function withoutItems(list: readonly unknown[], unwanted: readonly unknown[]): unknown[] {
  const keys = new Set(unwanted.map(toCanonicalJson));
  return list.filter((item) => !keys.has(toCanonicalJson(item)));
}

/** Starting a list of `allowed_commands` would take away all other commands, so the additions become extra ones. */
function redirectAddedCommands(base: Fields, changes: Fields): Fields {
  const { allowed_commands: change, extra_commands: extra, ...others } = changes;
  const hasList = Array.isArray(base.allowed_commands) && base.allowed_commands.length > 0;
  if (hasList || !isListChange(change)) return changes;
  const extended = extra === undefined ? base.extra_commands : mergeValue(base.extra_commands, extra, []);
  return { ...others, extra_commands: mergeValue(extended, change, []) };
}

function mergeFields(base: Fields, written: Fields, path: Path): Fields {
  const changes = path.length === 2 && path[0] === 'states' ? redirectAddedCommands(base, written) : written;
  const merged = new Map(Object.entries(base));
  for (const [key, change] of Object.entries(changes)) {
    if (change === undefined) continue;
    const value = mergeValue(merged.get(key), change, [...path, key]);
    if (value === undefined) merged.delete(key);
    else merged.set(key, value);
  }
  return Object.fromEntries(merged);
}

function mergeValue(base: unknown, change: unknown, path: Path): unknown {
  // In the context, null is an ordinary value.
  if (change === null) return path.length === 2 && path[0] === 'context' ? null : undefined;
  if (!isRecord(change) || isReplacedWhole(path) || path.length > LIMITS.nesting) return change;
  if (isListChange(change) && (base == null || Array.isArray(base))) {
    if (base == null && allowsAllWhenAbsent(path)) return undefined;
    const kept = withoutItems(base ?? [], change.remove ?? []);
    return [...kept, ...withoutItems(change.add ?? [], kept)];
  }
  // This lets `{"requires_approval": true}` be added to a transition that is only a state's name.
  const inherited =
    typeof base === 'string' && isTransition(path) && !('fork' in change || 'invoke' in change)
      ? { target: base }
      : base;
  return mergeFields(isRecord(inherited) ? inherited : {}, change, path);
}

const omit = (fields: Fields, unwanted: string): Fields =>
  Object.fromEntries(Object.entries(fields).filter(([key]) => key !== unwanted));

/** A workflow keeps its own name, and can be loaded even if its base is internal. */
function listInherited(base: unknown): Fields {
  const fields = isRecord(base) ? omit(base, 'id') : {};
  return isRecord(fields.meta) ? { ...fields, meta: omit(fields.meta, 'internal') } : fields;
}

/** The whole workflow that a definition stands for. `base` is itself whole, and is absent if nothing is extended. */
export function applyExtension(definition: unknown, base: unknown): Definition {
  if (!isRecord(definition) || getBaseName(definition) === undefined) return definition as Definition;
  const changes = omit(definition, 'extends');
  return (base === undefined ? changes : mergeFields(listInherited(base), changes, [])) as Definition;
}

function diffFields(whole: Fields, base: Fields, path: Path): Fields {
  const keys = [...new Set([...Object.keys(whole), ...Object.keys(base)])];
  const changed = keys.filter((key) => !isSameJson(getOwn(whole, key), getOwn(base, key)));
  return Object.fromEntries(
    changed.map((key) => [key, diffValue(getOwn(whole, key), getOwn(base, key), [...path, key])]),
  );
}

function diffValue(whole: unknown, base: unknown, path: Path): unknown {
  if (whole === undefined) return null;
  if (isReplacedWhole(path)) return whole;
  if (isRecord(whole) && isRecord(base)) return diffFields(whole, base, path);
  if (!Array.isArray(whole) || !Array.isArray(base) || base.length === 0) return whole;
  const [add, remove] = [withoutItems(whole, base), withoutItems(base, whole)];
  const change = { ...(add.length > 0 && { add }), ...(remove.length > 0 && { remove }) };
  // A list that was put in another order has to be written out.
  return isSameJson(mergeValue(base, change, path), whole) ? change : whole;
}

/** The reverse of `applyExtension`: the least that turns `base` into `whole`. */
export const deriveExtension = (whole: unknown, baseName: string, base: unknown): Extension => ({
  extends: baseName,
  ...diffFields(isRecord(whole) ? omit(whole, 'extends') : {}, listInherited(base), []),
});
