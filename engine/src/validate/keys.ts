import type { z } from 'zod';
import * as language from '../language/schema.ts';
import { quoteName, type FindingCollector, type PathSegments } from './findings.ts';
import { createSpellChecker } from './spelling.ts';

const listKeys = (...schemas: z.ZodObject[]): string[] => schemas.flatMap(({ shape }) => Object.keys(shape));

/** Fields of the original Statewright that are kept as they are. */
const UNSUPPORTED = new Set(['workspace', 'preview', 'promotion', 'autonomous', 'upstream_servers']);
const DESCRIPTIVE = new Set([
  'task_type',
  'estimated_steps',
  'danger_level',
  'requires_human_approval',
  'version',
]);

const TRANSITION_PLACES = new Map<z.ZodObject, string>([
  [language.targetEdgeSchema, 'a transition with "target"'],
  [language.forkEdgeSchema, 'a transition with "fork"'],
  [language.invokeEdgeSchema, 'a transition with "invoke"'],
  [language.forkSchema, 'the "fork" object'],
  [language.branchSchema, 'a branch'],
  [language.alwaysSchema, 'an "always" entry'],
  [language.interruptSchema, 'an interrupt'],
]);
const KEY_PLACES = new Map<z.ZodObject, string>([
  [language.stateSchema, 'a state'],
  [language.metaSchema, '"meta"'],
  [language.definitionSchema, 'the top level'],
  ...TRANSITION_PLACES,
]);

const SHORTEST_FOR_A_TYPO = 6;
const spellers = new WeakMap<z.ZodObject, ReturnType<typeof createSpellChecker>>();
const findTransitionKey = createSpellChecker(
  listKeys(...TRANSITION_PLACES.keys()).filter((key) => key !== 'type'),
  SHORTEST_FOR_A_TYPO,
);

const isSilent = (key: string): boolean => key.startsWith('_') || key === '$schema';

/** The key of this object that an unknown key nearly is. */
export function findNearMiss(schema: z.ZodObject, key: string): string | undefined {
  if (isSilent(key)) return undefined;
  let meant = spellers.get(schema);
  if (!meant) {
    const rules = listKeys(schema).filter((known) => !isSilent(known));
    spellers.set(schema, (meant = createSpellChecker(rules, SHORTEST_FOR_A_TYPO)));
  }
  return meant(key);
}

const findKeyPlace = (key: string, homes: typeof KEY_PLACES): string | undefined =>
  [...homes].find(([{ shape }]) => Object.hasOwn(shape, key))?.[1];

export function reportUnsupported(report: FindingCollector, at: PathSegments): void {
  report.add(
    'unsupported_field',
    at,
    `${quoteName(String(at.at(-1)))} is kept, but nothing acts on it.`,
    at.at(-1) === 'upstream_servers'
      ? 'An admin registers upstream servers with the gateway; a workflow file never starts one.'
      : 'It belongs to the original Statewright, and can be removed.',
  );
}

/** Judges a key that the schema of its object does not have. */
export function checkUnknownKey(
  report: FindingCollector,
  schema: z.ZodObject,
  at: PathSegments,
  value: unknown,
): void {
  const key = String(at.at(-1));
  const wholeWorkflow = schema === language.metaSchema || schema === language.definitionSchema;
  if (isSilent(key) || (wholeWorkflow && DESCRIPTIVE.has(key))) return;
  if (UNSUPPORTED.has(key)) return reportUnsupported(report, at);

  const meant = findNearMiss(schema, key);
  if (meant !== undefined) {
    const message = `${quoteName(key)} is not a key, and ignoring it could drop a rule.`;
    return report.add('near_miss_key', at, message, `Did you mean "${meant}"?`);
  }
  const combines = ['all', 'any', 'not'].some((mark) => mark in schema.shape);
  if (combines && value != null && listKeys(language.comparisonSchema).includes(key)) {
    const message = `${quoteName(key)} would be ignored in a guard that combines others.`;
    return report.add('misplaced_key', at, message, 'Move it into a guard of its own, beside "field".');
  }
  const here = TRANSITION_PLACES.get(schema);
  const elsewhere = here && findTransitionKey(key);
  if (elsewhere) {
    if (value == null) return;
    const hint = `"${elsewhere}" belongs in ${findKeyPlace(elsewhere, TRANSITION_PLACES)}. Move it there or remove it.`;
    return report.add('misplaced_key', at, `${quoteName(key)} would be ignored in ${here}.`, hint);
  }
  if (/^[\u00a0“‘„]/.test(key)) {
    const message = `${quoteName(key)} is ignored: no-break spaces and curly quotes count as part of a key.`;
    return report.add('no_effect', at, message, 'Indent with plain spaces, and use straight quotes or none.');
  }
  const home = key === 'description' || key === 'type' ? undefined : findKeyPlace(key, KEY_PLACES);
  const hint = home ? `It has a meaning in ${home}.` : 'Start its name with "_" to mark it as your own.';
  report.add('unknown_key', at, `${quoteName(key)} means nothing here. It is kept and ignored.`, hint);
}
