import {
  findTool,
  parseSimulationStep,
  type FieldDefinition,
  type SimulationStep,
  type Verdict,
} from '@statewright/engine/internal';
import { getAtPath, isObject, asString } from '../canvas/json.ts';
import { formatValue } from '../ui/format.ts';
import type { Tone } from '../ui/tone.ts';

export const VERDICTS: Record<Verdict, { word: string; tone: Tone }> = {
  allow: { word: 'Allowed', tone: 'success' },
  deny: { word: 'Denied', tone: 'danger' },
  pending: { word: 'Waiting', tone: 'waiting' },
  moved: { word: 'Moved', tone: 'active' },
  stayed: { word: 'Stayed', tone: 'neutral' },
  refused: { word: 'Refused', tone: 'danger' },
};

/** Empty text is no data. */
export function parseEventData(text: string): Record<string, unknown> | undefined {
  if (!text.trim()) return undefined;
  try {
    const data: unknown = JSON.parse(text);
    if (isObject(data)) return data;
  } catch {
    // Reported below, like any other text that is no object.
  }
  throw new Error('Write a JSON object, such as {"answer": "yes"}.');
}

/** How much must be asked to make up a call of this tool. */
export function getCallShape(tool: string): 'command' | 'path' | 'edit' | 'json' {
  const name = findTool(tool)?.name;
  if (name === 'Bash') return 'command';
  if (name === 'Read') return 'path';
  return name === 'Edit' || name === 'Write' ? 'edit' : 'json';
}

/** Reads a step as the command line would, so that an exported script runs there. */
export function parseStep(written: object): SimulationStep {
  const parsed = parseSimulationStep(written);
  if ('error' in parsed) throw new Error(parsed.error);
  return parsed.step;
}

/** As the form holds them. `files` are separated by commas. */
export interface CallEffects {
  files: string;
  weakens: string;
  passed?: number | null;
  failed?: number | null;
  skipped?: number | null;
}

export function addEffects(step: SimulationStep, { files, weakens, ...counts }: CallEffects): SimulationStep {
  const changes = files
    .split(',')
    .map((path) => path.trim())
    .filter(Boolean);
  const tests = Object.entries(counts).filter(([, count]) => count != null);
  return parseStep({
    ...step,
    ...(changes.length > 0 && { changes }),
    ...(weakens && { weakens }),
    ...(tests.length > 0 && { tests: Object.fromEntries(tests) }),
  });
}

export function buildCallStep(
  tool: string,
  text: string,
  { lines, fails }: { lines: number; fails: boolean },
): SimulationStep {
  const content = 'new\n'.repeat(lines);
  const inputs = {
    command: () => ({ command: text }),
    path: () => ({ file_path: text }),
    edit: () =>
      findTool(tool)?.name === 'Write'
        ? { file_path: text, content }
        : { file_path: text, old_string: 'old\n', new_string: content },
    json: () => parseEventData(text),
  };
  return { tool, input: inputs[getCallShape(tool)](), ...(fails && { exit_code: 1 }) };
}

const EXAMPLES = {
  string: 'text',
  file: 'file.txt',
  number: 1,
  integer: 1,
  boolean: true,
  array: [],
  object: {},
};

/** Data that would fill these fields, for a person to change. */
export function formatExampleData(fields: Record<string, FieldDefinition> | null | undefined): string {
  const entries = Object.entries(fields ?? {}).map(([name, field]) => [
    name,
    field.enum?.[0] ?? EXAMPLES[field.type],
  ]);
  return entries.length > 0 ? JSON.stringify(Object.fromEntries(entries), null, 1).replace(/\n */g, ' ') : '';
}

const listPaths = (files: { path: string }[]): string => files.map(({ path }) => path).join(', ');

export function describeStep(step: SimulationStep): string {
  if ('tool' in step) {
    const subject =
      asString(getAtPath(step.input, 'command') ?? getAtPath(step.input, 'file_path')) ??
      JSON.stringify(step.input);
    const effects = [
      step.exit_code && 'fails',
      step.changes && `changes ${listPaths(step.changes)}`,
      step.weakens && `weakens tests: ${step.weakens}`,
      ...Object.entries(step.tests ?? {}).map(([name, count]) => `${String(count)} ${name}`),
    ].filter(Boolean);
    return [step.tool, subject, effects.length > 0 && `(${effects.join('; ')})`].filter(Boolean).join(' ');
  }
  if ('event' in step) return [step.event, JSON.stringify(step.data)].join(' ');
  if ('outside' in step) return `Someone else changes ${listPaths(step.outside)}`;
  if ('end_turn' in step) return 'The agent ends its turn';
  if ('claim' in step) return `Take the branch ${step.claim}`;
  if ('approval' in step) return `A person ${step.approval} it`;
  if ('answer' in step) return `Answer: ${formatValue(step.answer)}`;
  return 'inputs' in step ? `Start with ${JSON.stringify(step.inputs)}` : JSON.stringify(step);
}
