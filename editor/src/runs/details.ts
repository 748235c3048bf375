import type { LogEntry, RunnerEvent, StepEntry } from '@statewright/api';
import { formatLabel } from '../ui/format.ts';
import { buildTimelineItems } from './rows.ts';

type Details = Record<string, unknown>;

function describeStep(entry: StepEntry): Details {
  const { input, outcome, captured } = entry;
  const action = input.type === 'action' ? input.action : undefined;
  const observed = outcome.verdict === 'allow' ? outcome.observed : undefined;
  const lines = buildTimelineItems(entry).map(({ title, detail }) =>
    detail && !('rule' in outcome) ? `${title}: ${detail}` : title,
  );
  return {
    Tool: action?.tool,
    Files: action?.edits?.map(({ effect, path }) => `${effect} ${path}`).join('\n') ?? action?.read?.path,
    What: action ? undefined : lines.join('\n') || input.type,
    State: entry.state,
    Rule: 'rule' in outcome ? outcome.rule : undefined,
    Reason: 'reason' in outcome ? outcome.reason : observed?.reason,
    Told: ('notes' in outcome && outcome.notes.join('\n')) || undefined,
    Data: input.type === 'transition' ? input.data : undefined,
    Input: captured?.input,
    Output: captured?.output,
  };
}

const isTexts = (value: unknown): value is string[] =>
  Array.isArray(value) && value.every((item) => typeof item === 'string');

/** The entry has its own number and time. */
const BOOKKEEPING = ['event', 'seq', 'time'];

/** A runner may send any field, so all that hold something are shown. */
const describeRunnerEvents = (events: RunnerEvent[]): Details =>
  Object.fromEntries(
    events
      .flatMap((event) => Object.entries(event))
      .filter(([name]) => !BOOKKEEPING.includes(name))
      .map(([name, value]) => [formatLabel(name), isTexts(value) ? value.join(', ') : value])
      .filter(([, value]) => value !== '' && value !== null),
  );

/** The whole of what a timeline row cuts short, by name. */
export const describeEntry = (entry: LogEntry): Details =>
  entry.kind === 'runner' ? describeRunnerEvents(entry.runner) : describeStep(entry);
