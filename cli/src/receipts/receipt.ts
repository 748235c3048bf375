import { errorMessage, findProject } from '@statewright/client';
import { text } from 'node:stream/consumers';
import { withGateway, type GatewayFlags } from '../team/connect.ts';
import { escapeForTerminal, printJson } from '../terminal/output.ts';
import { CommitComparison } from './coverage.ts';
import { getTestedTree, type Receipt } from './envelope.ts';
import { requestPublicKeys, requestReceipts } from './gateway.ts';
import { pushReceipts } from './git-refs.ts';
import { KEY_FILE } from './policy.ts';
import { GitRepository } from './repository.ts';

export interface ReceiptOptions extends GatewayFlags {
  run?: string;
  publicKey?: boolean;
  rotateKey?: boolean;
  push?: string;
}

/** The receipts that say something about a commit: that it is covered, rebased, or nearest to what was tested. */
async function selectReceipts(git: GitRepository, commit: string, receipts: Receipt[]): Promise<Receipt[]> {
  const comparison = new CommitComparison(git, commit);
  let related: Receipt | undefined;
  for (const receipt of receipts) {
    if ((await comparison.compare(receipt)).kind !== 'different') return [receipt];
    // The receipt of work on another branch must not be published with this one.
    const { repository, files = [] } = receipt.statement.predicate;
    const start = repository.commit && (await git.ask(['merge-base', repository.commit, commit]));
    if (related || !start || start !== repository.commit) continue;
    const changed = await git.listChangedPaths(start, commit);
    if (files.some(({ path }) => changed.includes(path))) related = receipt;
  }
  return related ? [related] : [];
}

/** For git's pre-push hook, whose input lists what is being pushed. By hand, it sends the receipt of HEAD. */
async function sendReceipts(options: ReceiptOptions, remote: string): Promise<void> {
  const git = new GitRepository(findProject(process.cwd()).root);
  const pushed = process.stdin.isTTY ? '' : await text(process.stdin);
  const names =
    pushed === '' ? ['HEAD'] : [...pushed.matchAll(/^\S+ (\w+) refs\/heads\//gm)].map(([, id = '']) => id);
  const commits = (await Promise.all(names.map((name) => git.findCommit(name)))).flatMap((id) => id ?? []);
  const selected = new Map<string, Receipt>();
  for (const commit of commits) {
    const tree = await git.run(['rev-parse', `${commit}^{tree}`]);
    const receipts = await requestReceipts(options, { tree }, { checkout: git.root });
    const covering = receipts.filter((receipt) => getTestedTree(receipt) === tree);
    for (const receipt of covering.length > 0 ? covering : await selectReceipts(git, commit, receipts))
      selected.set(receipt.statement.predicate.run.id, receipt);
  }
  if (selected.size > 0) await pushReceipts(git, remote, [...selected.values()]);
}

async function printReceipt(options: ReceiptOptions): Promise<void> {
  const { run: id } = options;
  if (id !== undefined)
    return printJson(
      await withGateway(options, 'agent', (api) =>
        api.request('GET /api/runs/:id/receipt', { params: { id } }),
      ),
    );
  const { root } = findProject(process.cwd());
  const [latest] = await requestReceipts(options, { checkout: root, limit: 1 });
  if (!latest)
    throw new Error(`No run has completed in ${root}, so there is no receipt. --run ID names another run.`);
  printJson(latest.envelope);
}

export async function runReceipt(options: ReceiptOptions): Promise<void> {
  if (options.rotateKey) {
    await withGateway(options, 'person', (api) => api.request('POST /api/receipt-keys'));
    console.error(
      `Receipts are now signed with a new key. Save these keys as ${KEY_FILE} in each repository.`,
    );
  }
  if (options.publicKey || options.rotateKey)
    return void process.stdout.write(await requestPublicKeys(options));
  if (options.push === undefined) return printReceipt(options);
  await sendReceipts(options, options.push).catch((error: unknown) => {
    const remedy = 'Send them later with "statewright receipt --push".';
    throw new Error(`No receipt was pushed. ${escapeForTerminal(errorMessage(error))} ${remedy}`);
  });
}
