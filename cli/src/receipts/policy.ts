// What a receipt must meet. In CI it all comes from the base branch, which the pull request cannot change.
import { CONFIG_FILE, parseConfigFile, WORKFLOW_FILE, WORKFLOWS_FOLDER } from '@statewright/client';
import { hashDefinition, readWorkflows } from '@statewright/engine/internal';
import type { KeyObject } from 'node:crypto';
import { basename } from 'node:path';
import { isSignedBy, type Receipt } from './envelope.ts';
import type { GitRepository } from './repository.ts';

export const KEY_FILE = '.statewright/receipt-key.pem';

export interface Policy {
  keys: KeyObject[];
  keySource: string;
  /** Empty when any workflow will do. */
  workflows: string[];
  /** The hash of each workflow that the base branch keeps as a file. */
  sourceHashes: Map<string, string>;
  /** The names by which this repository goes. */
  identities: string[];
}

export const readBaseFile = (git: GitRepository, base: string, path: string): Promise<string | undefined> =>
  git.ask(['cat-file', 'blob', `${base}:${path}`]);

export async function readRequiredWorkflows(git: GitRepository, base: string): Promise<string[]> {
  const text = await readBaseFile(git, base, CONFIG_FILE);
  const config = text === undefined ? {} : parseConfigFile(text, `${CONFIG_FILE} of the base`, '.');
  return config.required_workflows ?? (config.default ? [config.default] : []);
}

export async function readSourceHashes(git: GitRepository, base: string): Promise<Map<string, string>> {
  const hashes = new Map<string, string>();
  for (const fileName of await git.listPaths([
    'ls-tree',
    '-z',
    '--name-only',
    base,
    `${WORKFLOWS_FOLDER}/`,
  ])) {
    if (!WORKFLOW_FILE.test(basename(fileName))) continue;
    const { workflows } = readWorkflows((await readBaseFile(git, base, fileName)) ?? '', { fileName });
    for (const { name, definition } of workflows) hashes.set(name, hashDefinition(definition));
  }
  return hashes;
}

/** The keys, workflows and settings that the commit changes since it left the base branch. */
export async function listChangedRules(git: GitRepository, base: string, commit: string): Promise<string[]> {
  const fork = (await git.ask(['merge-base', base, commit])) ?? base;
  return (await git.listChangedPaths(fork, commit)).filter((path) => /(?:^|\/)\.statewright\//.test(path));
}

const NOT_ENFORCED = {
  draft: 'followed a draft, which nobody has published',
  advisory: 'was only advisory: no hook checked its calls',
  observe: 'was in observe mode, which refuses nothing',
  forced: 'was put into a state, so it may have skipped its gates',
};

async function explainOtherRepository(git: GitRepository, receipt: Receipt, { identities }: Policy) {
  const { remote, commit } = receipt.statement.predicate.repository;
  if (remote && identities.length > 0)
    return identities.includes(remote) ? undefined : `The receipt is for another repository, ${remote}.`;
  return !commit || (await git.findCommit(commit))
    ? undefined
    : `The receipt is for another repository: this one does not have the commit ${commit.slice(0, 12)} that its run started from.`;
}

/** Why a receipt counts for no commit of this repository, if that is so. */
export async function explainUntrusted(
  git: GitRepository,
  receipt: Receipt,
  policy: Policy,
): Promise<string | undefined> {
  if (!isSignedBy(receipt, policy.keys))
    return `The receipt's signature does not match the key from ${policy.keySource}. It was altered, or signed with another key.`;
  return explainOtherRepository(git, receipt, policy);
}

/** Why the run behind a genuine receipt is not good enough, if that is so. */
export function explainWeakRun(
  { statement }: Receipt,
  { workflows, sourceHashes }: Policy,
): string | undefined {
  const { workflow, enforcement, unproven } = statement.predicate;
  const name = JSON.stringify(workflow.name);
  if (enforcement !== 'enforced') return `The run of ${name} ${NOT_ENFORCED[enforcement]}.`;
  if (workflows.length > 0 && !workflows.includes(workflow.name))
    return `The run followed the workflow ${name}, but ${workflows.map((one) => JSON.stringify(one)).join(' or ')} is required.`;
  if ((sourceHashes.get(workflow.name) ?? workflow.source_hash) !== workflow.source_hash)
    return `The run followed another version of the workflow ${name} than the base branch has in ${WORKFLOWS_FOLDER}.`;
  const [check] = unproven;
  return check && `The check ${JSON.stringify(check)} has not passed on the files that the run ended with.`;
}
