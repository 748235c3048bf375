import type { RunSummary } from '@statewright/api';
import type { RunStatus } from '@statewright/engine/internal';
import type { Tone } from '../ui/tone.ts';

export const STATUSES: Record<RunStatus, { label: string; tone: Tone }> = {
  active: { label: 'Active', tone: 'active' },
  waiting: { label: 'Waiting', tone: 'waiting' },
  paused: { label: 'Paused', tone: 'neutral' },
  completed: { label: 'Completed', tone: 'success' },
  failed: { label: 'Failed', tone: 'danger' },
  abandoned: { label: 'Abandoned', tone: 'neutral' },
};

const WAITS = { approval: 'Needs approval', answer: 'Needs an answer', runner: 'Waiting for a runner' };

export function describeStatus({ status, waiting_for, fell_back }: RunSummary): {
  label: string;
  tone: Tone;
} {
  if (waiting_for) return { label: WAITS[waiting_for], tone: 'waiting' };
  return status === 'completed' && fell_back
    ? { label: 'Ended on a fallback', tone: 'waiting' }
    : STATUSES[status];
}

export const isRunStatus = (text = ''): text is RunStatus => Object.hasOwn(STATUSES, text);

/** The last folder of a project's path, on any system. */
export const getProjectName = (path: string): string => path.split(/[\\/]/).findLast(Boolean) ?? path;
