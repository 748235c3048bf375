// Receipts travel as refs beside the branches. Each is a commit of its own with the receipt as its message, so two
// people who push at once never conflict, and rewording or squashing a commit loses nothing.
import { parseJson } from '@statewright/client';
import { getTestedTree, openEnvelope, type Receipt } from './envelope.ts';
import type { GitRepository } from './repository.ts';

const PREFIX = 'refs/statewright/receipts/';

/** Beyond those for the commit's own tree, this many of the newest are read, to say what differs. */
const MAX_FETCHED = 50;

/** A run's id sorts by age. The key is part of the name since a receipt is signed anew after a rotation. */
const getRefName = (receipt: Receipt): string =>
  PREFIX +
  [
    receipt.statement.predicate.run.id,
    receipt.envelope.signatures[0]?.keyid?.slice(0, 8),
    getTestedTree(receipt),
  ].join('-');

/** The same receipt always gives the same commit, so pushing it again changes nothing. */
async function writeReceiptCommit(git: GitRepository, { envelope, statement }: Receipt): Promise<string> {
  const tree = await git.run(['hash-object', '-t', 'tree', '-w', '--stdin'], '');
  const signature = `Statewright <> ${Math.floor(Date.parse(statement.predicate.run.finished_at) / 1000)} +0000`;
  const commit = `tree ${tree}\nauthor ${signature}\ncommitter ${signature}\n\nStatewright receipt\n\n${JSON.stringify(envelope)}\n`;
  return git.run(['hash-object', '-t', 'commit', '-w', '--stdin'], commit);
}

export async function pushReceipts(git: GitRepository, remote: string, receipts: Receipt[]): Promise<void> {
  const refspecs = [];
  for (const receipt of receipts)
    refspecs.push(`+${await writeReceiptCommit(git, receipt)}:${getRefName(receipt)}`);
  // This runs inside the pre-push hook, which must not start again.
  await git.run([
    'push',
    '--quiet',
    '--no-verify',
    '--no-follow-tags',
    '--recurse-submodules=no',
    '--',
    remote,
    ...refspecs,
  ]);
}

/** Newest first, after those for this tree. It writes no ref of its own. */
export async function fetchReceipts(git: GitRepository, remote: string, tree: string): Promise<Receipt[]> {
  const listing = await git.run(['ls-remote', '--', remote, `${PREFIX}*`]);
  const refs = [...listing.matchAll(/^(\w+)\t(\S+)$/gm)]
    .map(([, id = '', name = '']) => ({ id, name }))
    .sort((a, b) => b.name.localeCompare(a.name, 'en'));
  const wanted = [
    ...new Set([...refs.filter(({ name }) => name.endsWith(tree)), ...refs.slice(0, MAX_FETCHED)]),
  ];
  if (wanted.length === 0) return [];
  const options = ['--quiet', '--no-tags', '--no-write-fetch-head', '--no-recurse-submodules', '--refmap='];
  await git.run(['fetch', ...options, '--', remote, ...wanted.map(({ name }) => name)]);
  const commits = await git.run(['cat-file', '--batch'], wanted.map(({ id }) => `${id}\n`).join(''));
  return commits.split('\n').flatMap((line) => (line.startsWith('{') && openEnvelope(parseJson(line))) || []);
}
