// What `verify` prints: for a terminal, or as Markdown for a pull request.
import type { ReceiptPredicate } from '@statewright/api';
import { formatTestCounts } from '@statewright/engine/internal';

export interface Verification {
  commit: string;
  /** Absent when the commit is verified. */
  problem?: string;
  /** The files that the problem is about. */
  paths?: string[];
  /** Of a receipt whose signature is good. */
  predicate?: ReceiptPredicate;
}

const MAX_LISTED_PATHS = 50;

const describeConcerns = (concerns: ReceiptPredicate['reported']): string =>
  concerns.map(({ kind, path }) => [kind.replace('_', ' '), path].filter(Boolean).join(': ')).join(', ');

function listFacts(predicate: ReceiptPredicate): [label: string, value: string][] {
  const { workflow, run, states, checks, approvals, exceptions, reported, changed_by_others } = predicate;
  const facts: [string, string][] = [
    ['Workflow', `${workflow.name}, version ${workflow.version} (${workflow.hash.slice(0, 12)})`],
    ['Run', `${run.id} of ${run.owner}, finished ${run.finished_at}`],
    ['States', states.join(' → ')],
    ...checks.map(({ name, command, result, counts, failed_earlier }): [string, string] => [
      'Check',
      `${name}: ${command} ${result}ed${counts ? ` (${formatTestCounts(counts)})` : ''}${failed_earlier ? ', and had failed earlier' : ''}`,
    ]),
    ...approvals.map(({ of, by, concerns }): [string, string] => [
      'Approval',
      `${of} by ${by}${concerns.length > 0 ? `, accepting ${describeConcerns(concerns)}` : ''}`,
    ]),
    ...exceptions.map(({ tool, rule, by }): [string, string] => [
      'Exception',
      `${tool} despite ${rule}, by ${by}`,
    ]),
    ['Reported', describeConcerns(reported)],
    ['Changed by others', changed_by_others.join(', ')],
  ];
  return facts.filter(([, value]) => value !== '');
}

const cutPaths = (paths: string[] = []): string[] =>
  paths.length > MAX_LISTED_PATHS
    ? [...paths.slice(0, MAX_LISTED_PATHS), `and ${paths.length - MAX_LISTED_PATHS} more`]
    : paths;

const formatHeadline = ({ commit, problem }: Verification): string =>
  `${commit.slice(0, 12)} is ${problem ? 'not verified' : 'verified'}`;

export function formatText(verification: Verification): string[] {
  const { problem, paths, predicate } = verification;
  return [
    `${formatHeadline(verification)}. ${problem ?? 'A receipt covers its files.'}`,
    ...cutPaths(paths).map((path) => `  ${path}`),
    ...(predicate ? ['', ...listFacts(predicate).map(([label, value]) => `${label}: ${value}`)] : []),
  ];
}

/** Names and commands come from users, so none of their punctuation may be read as Markdown, HTML or a mention. */
const escapeMarkdown = (text: string): string =>
  text
    .replace(/[\\`*_[\]<>|~&#!$]/g, '\\$&')
    .replace(/@|:(?=\/\/)/g, '$&<!-- -->')
    .replace(/\s+/g, ' ');

export function formatMarkdown(verification: Verification): string[] {
  const { problem, paths = [], predicate } = verification;
  const rows = predicate
    ? listFacts(predicate).map(([label, value]) => `| ${label} | ${escapeMarkdown(value)} |`)
    : [];
  return [
    `### ${problem ? '❌' : '✅'} Statewright: ${formatHeadline(verification)}`,
    ...(problem ? ['', escapeMarkdown(problem)] : []),
    ...(paths.length > 0 ? ['', ...cutPaths(paths).map((path) => `- ${escapeMarkdown(path)}`)] : []),
    ...(predicate ? ['', '| | |', '| --- | --- |', ...rows] : []),
    '',
    "A receipt is what the hook on the developer's machine reported. It does not replace CI's own tests.",
  ];
}
