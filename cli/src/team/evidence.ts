import type { ChangeDiff } from '@statewright/api';
import {
  AUTHOR_NOTES,
  describeCheckHistory,
  explainMissingLines,
  listReviewedFiles,
  summarizeFiles,
  type ReviewedFile,
} from '@statewright/api/evidence-text';
import { formatTestCounts, type ChangeSummary, type ObservedActivity } from '@statewright/engine/internal';
import { formatSection } from '../terminal/output.ts';

function formatFile({ name, status, role, added, removed, by }: ReviewedFile): string {
  const notes = [`+${added} −${removed}`, status === 'modified' ? undefined : status, role, AUTHOR_NOTES[by]];
  return `${name} (${notes.filter(Boolean).join(', ')})`;
}

function formatCheck(check: ObservedActivity['checks'][number]): string[] {
  const { name, result, command, current, counts, failures = [] } = check;
  const details = [
    counts && formatTestCounts(counts),
    ...failures.map((test) => `failed: ${test}`),
    describeCheckHistory(check),
  ];
  return [
    `${name}: ${result}${current ? '' : ', but files have changed since'} (${command})`,
    ...details.flatMap((detail) => (detail ? `  ${detail}` : [])),
  ];
}

const formatChanges = (changes: ChangeSummary): string[] => [
  ...formatSection(
    'Concerns',
    changes.concerns.map(({ text, accepted }) => (accepted ? `${text} (approved)` : text)),
  ),
  ...formatSection(summarizeFiles(changes), listReviewedFiles(changes).map(formatFile)),
];

export const formatEvidence = ({ files_edited, commands, checks, changes }: ObservedActivity): string[] => [
  ...(changes ? formatChanges(changes) : formatSection('Files edited', files_edited)),
  ...formatSection(
    'Commands run',
    commands.map(({ command, exit_code }) => `exit ${exit_code ?? '?'}  ${command}`),
  ),
  ...formatSection('Checks', checks.flatMap(formatCheck)),
];

/** Every line of a patch is indented, so that none can pass for a heading. */
export const formatDiff = (changes: ChangeSummary | undefined, diff: ChangeDiff): string[] =>
  (changes ? listReviewedFiles(changes, diff) : []).flatMap((file) => {
    const lines = file.diff?.patch ? file.diff.patch.replaceAll('\t', '    ').split('\n') : [];
    return formatSection(formatFile(file), lines.concat(explainMissingLines(file) ?? []));
  });
