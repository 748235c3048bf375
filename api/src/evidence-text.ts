// What a person is told of a run's evidence, in the same words in the editor, the CLI and chat messages.
import type { ChangeSummary, ObservedActivity } from '@statewright/engine/internal';
import type { FileDiff } from './diffs.ts';
import type { ApprovalRequest } from './schemas/approvals.ts';
import type { ChangeDiff } from './schemas/tree.ts';

export type ReviewedFile = ChangeSummary['files'][number] & {
  /** With its checkout, where a run changed more than one. */
  name: string;
  hasConcern: boolean;
  diff?: FileDiff;
};

export const AUTHOR_NOTES = {
  agent: undefined,
  other: 'changed by someone else',
  both: 'also changed by someone else',
};

const HIDDEN_NOTES: Record<NonNullable<FileDiff['hidden']>, string> = {
  binary: 'This is a binary file.',
  secret: 'This file may hold secrets, so its contents are not sent.',
  generated: 'This file is generated, so its contents are not sent.',
  too_large: 'This change is too large to show.',
  not_shared: 'The repository keeps the contents of its files off the gateway.',
};

const formatCount = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? '' : 's'}`;

/** Files with a concern come first, then tests and settings. */
export function listReviewedFiles({ files, concerns }: ChangeSummary, diff?: ChangeDiff): ReviewedFile[] {
  const diffs = new Map(diff?.files.map((file) => [`${file.root}/${file.path}`, file]));
  const hasManyRoots = files.some(({ root }) => root !== files[0]?.root);
  const rank = ({ hasConcern, role }: ReviewedFile): number => (hasConcern ? 0 : role ? 1 : 2);
  return files
    .map((file) => ({
      ...file,
      name: hasManyRoots ? `${file.root}/${file.path}` : file.path,
      hasConcern: concerns.some(({ path }) => path === file.path),
      diff: diffs.get(`${file.root}/${file.path}`),
    }))
    .sort((a, b) => rank(a) - rank(b));
}

/** Says why a file's patch is missing or incomplete. */
export function explainMissingLines({ diff, status }: ReviewedFile): string | undefined {
  if (!diff) return 'Its contents were not sent.';
  if (diff.hidden) return HIDDEN_NOTES[diff.hidden];
  if (diff.lines_cut) return `Too long to show whole: ${formatCount(diff.lines_cut, 'more line')}.`;
  if (diff.patch) return undefined;
  return status === 'modified' ? 'Only its permissions changed.' : 'The file is empty.';
}

/** As in `3 files changed (+12 −4), 1 by someone else`. */
export function summarizeFiles({ files, omitted }: ChangeSummary): string {
  if (files.length === 0) return 'No file changed';
  const sum = (side: 'added' | 'removed'): number => files.reduce((total, file) => total + file[side], 0);
  const others = files.filter(({ by }) => by !== 'agent').length;
  return [
    `${formatCount(files.length + omitted, 'file')} changed (+${sum('added')} −${sum('removed')})`,
    ...(others > 0 ? [`${others} by someone else`] : []),
    ...(omitted > 0 ? [`${omitted} not listed`] : []),
  ].join(', ');
}

/** The message without the concerns that it ends with, for where they are listed in full. */
export function getQuestion({ message, witnessed }: ApprovalRequest): string {
  const starts = (witnessed.changes?.concerns ?? []).map(({ text }) => message.indexOf(` ${text}`));
  return message.slice(0, Math.min(...starts.filter((start) => start > 0)));
}

/** Whether the change is what made a check pass. */
export function describeCheckHistory({
  result,
  current,
  before_edits,
  failed_earlier,
  counts,
}: ObservedActivity['checks'][number]): string | undefined {
  if (before_edits) return 'It ran before the first edit.';
  if (result !== 'pass' || !current) return undefined;
  if (failed_earlier) return 'It was seen to fail before this change.';
  return counts && 'It was never seen to fail, so it may not test this change.';
}
