import { errorMessage, loadCredentials, parseJson } from '@statewright/client';
import { readFile } from 'node:fs/promises';
import type { GatewayFlags } from '../team/connect.ts';
import { printLines } from '../terminal/output.ts';
import { CommitComparison, type Coverage } from './coverage.ts';
import { openEnvelope, parsePublicKeys, type Receipt } from './envelope.ts';
import { requestPublicKeys, requestReceipts } from './gateway.ts';
import { fetchReceipts } from './git-refs.ts';
import {
  explainUntrusted,
  explainWeakRun,
  KEY_FILE,
  listChangedRules,
  readBaseFile,
  readRequiredWorkflows,
  readSourceHashes,
  type Policy,
} from './policy.ts';
import { formatMarkdown, formatText, type Verification } from './report.ts';
import { openRepository, type GitRepository } from './repository.ts';

export interface VerifyOptions extends GatewayFlags {
  workflow?: string;
  receipt?: string;
  key?: string;
  base?: string;
  remote?: string;
  format: 'text' | 'markdown';
}

type Finding = Omit<Verification, 'commit'>;

const DEFAULT_BASE = 'refs/remotes/origin/HEAD';

const readUserFile = async (file: string): Promise<string> => new TextDecoder().decode(await readFile(file));

async function requireCommit(git: GitRepository, name: string): Promise<string> {
  const commit = await git.findCommit(name);
  if (!commit) throw new Error(`This repository has no commit ${JSON.stringify(name)}.`);
  return commit;
}

/** Unless told otherwise, the remote's default branch sets the rules once it holds a key. */
async function chooseBase(git: GitRepository, { base, key }: VerifyOptions): Promise<string | undefined> {
  if (base !== undefined) return requireCommit(git, base);
  return key === undefined && (await readBaseFile(git, DEFAULT_BASE, KEY_FILE)) ? DEFAULT_BASE : undefined;
}

async function readKeyText(
  git: GitRepository,
  options: VerifyOptions,
  base?: string,
): Promise<[text: string, source: string]> {
  if (options.key !== undefined) return [await readUserFile(options.key), options.key];
  if (base) return [(await readBaseFile(git, base, KEY_FILE)) ?? '', `${KEY_FILE} of the base branch`];
  const text = await requestPublicKeys(options).catch((error: unknown) => {
    throw new Error(
      `There is no key to check with: give --key FILE or --base BRANCH. ${errorMessage(error)}`,
    );
  });
  return [text, 'the gateway'];
}

async function readPolicy(git: GitRepository, options: VerifyOptions, base?: string): Promise<Policy> {
  const [text, keySource] = await readKeyText(git, options, base);
  const required = base ? await readRequiredWorkflows(git, base) : [];
  return {
    keys: parsePublicKeys(text, keySource),
    keySource,
    workflows: options.workflow === undefined ? required : [options.workflow],
    sourceHashes: base ? await readSourceHashes(git, base) : new Map(),
    identities: await git.listIdentities(options.remote?.match(/.*[/:].*/) ?? []),
  };
}

/** Each place that may have receipts, in the order to ask them. */
function listSources(
  git: GitRepository,
  options: VerifyOptions,
  tree: string,
  { identities: [repository] }: Policy,
) {
  const hasGateway = options.url || options.email || process.env.STATEWRIGHT_ADMIN_TOKEN || loadCredentials();
  const fromRemote = () => fetchReceipts(git, options.remote ?? 'origin', tree);
  const fromGateway = () =>
    requestReceipts(options, { tree }, { checkout: git.root }, ...(repository ? [{ repository }] : []));
  return [...(hasGateway ? [fromGateway] : []), ...(repository || options.remote ? [fromRemote] : [])];
}

function describeCoverage(coverage: Coverage, { statement }: Receipt): Finding {
  if (coverage.kind === 'covered') return {};
  const start = statement.predicate.repository.commit?.slice(0, 12);
  if (coverage.kind === 'rebased') {
    const bases = `${start}, and now lies on ${coverage.base.slice(0, 12)}`;
    return {
      problem: `The same change was tested on another base, ${bases}. Run the workflow again on this one.`,
    };
  }
  const partly = coverage.isWhole
    ? ''
    : ' Others may differ too, since not all of the tested files are known here.';
  return { problem: `Its files differ from those that were tested.${partly}`, paths: coverage.paths };
}

/** `distance` is how far the receipt is from verifying the commit, so that the nearest miss can be reported. */
async function judgeReceipt(
  git: GitRepository,
  comparison: CommitComparison,
  receipt: Receipt,
  policy: Policy,
): Promise<Finding & { distance: number }> {
  const coverage = await comparison.compare(receipt);
  const distance = { covered: 1, rebased: 2, different: 3 }[coverage.kind];
  const differing = coverage.kind === 'different' ? coverage.paths.length + (coverage.isWhole ? 0 : 1e6) : 0;
  const untrusted = await explainUntrusted(git, receipt, policy);
  if (untrusted)
    return { problem: untrusted, distance: coverage.kind === 'covered' ? 1.5 : Number.MAX_VALUE };
  const { predicate } = receipt.statement;
  const finding =
    coverage.kind === 'covered'
      ? { problem: explainWeakRun(receipt, policy) }
      : describeCoverage(coverage, receipt);
  return { ...finding, predicate, distance: finding.problem ? distance + differing : 0 };
}

async function findBestReceipt(
  git: GitRepository,
  commit: string,
  options: VerifyOptions,
  policy: Policy,
): Promise<Finding> {
  const comparison = new CommitComparison(git, commit);
  if (options.receipt !== undefined) {
    const receipt = openEnvelope(parseJson(await readUserFile(options.receipt)));
    const problem = `${options.receipt} is no Statewright receipt, or was altered. It must be the JSON that "statewright receipt" prints, in UTF-8.`;
    return receipt ? judgeReceipt(git, comparison, receipt, policy) : { problem };
  }
  let best: (Finding & { distance: number }) | undefined;
  const faults: string[] = [];
  for (const readReceipts of listSources(git, options, await comparison.readTree(), policy)) {
    for (const receipt of await readReceipts().catch(
      (error: unknown) => (faults.push(errorMessage(error)), []),
    )) {
      const finding = await judgeReceipt(git, comparison, receipt, policy);
      if (!finding.problem) return finding;
      if (!best || finding.distance < best.distance) best = finding;
    }
  }
  return { ...best, problem: [best?.problem ?? 'No receipt was found for it.', ...faults].join(' ') };
}

async function verifyCommit(name: string, options: VerifyOptions): Promise<Verification> {
  const git = await openRepository();
  if (!git) throw new Error('Run this inside a git repository.');
  const commit = await requireCommit(git, name);
  const base = await chooseBase(git, options);
  const policy = await readPolicy(git, options, base);
  const paths = base ? await listChangedRules(git, base, commit) : [];
  const problem =
    'It changes the keys, workflows or settings that it is checked by, so a person must review it instead.';
  return {
    commit,
    ...(paths.length > 0 ? { problem, paths } : await findBestReceipt(git, commit, options, policy)),
  };
}

/** Exits 0 if a receipt covers the commit, 1 if none does, and 2 if the question could not be put. */
export async function runVerify(name: string, options: VerifyOptions): Promise<void> {
  try {
    const verification = await verifyCommit(name, options);
    printLines((options.format === 'markdown' ? formatMarkdown : formatText)(verification));
    process.exitCode = verification.problem ? 1 : 0;
  } catch (error) {
    process.exitCode = 2;
    throw error;
  }
}
