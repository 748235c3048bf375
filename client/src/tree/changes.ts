// Turns the difference between fingerprints into the facts that the engine decides on.
import type { ReportedTree } from '@statewright/api/diffs';
import {
  MAX_CHANGED_FILES,
  MAX_WEAKENINGS,
  type ChangedFile,
  type KnownTree,
  type Weakening,
} from '@statewright/engine/tree-facts';
import { findWeakenings, mayAffectTests } from '../test-changes/weakenings.ts';
import { buildDiff } from './diff.ts';
import { toDisplayPath } from './git.ts';
import type { ObjectStore } from './object-store.ts';
import { countChangedLines } from './line-counts.ts';
import { diffTrees, listBlobIds, type EntryChange, type TreeEntry } from './tree-objects.ts';

type FileClassifier = (path: string) => ChangedFile['role'];

/** What the repository's settings said when the run started. */
export interface ChangeRules {
  classify: FileClassifier;
  sharesDiffs: boolean;
}

interface ClassifiedChange extends EntryChange {
  displayPath: string;
  role: ChangedFile['role'];
}

const MAX_COMPARED_FILES = 2000;
const MAX_COMPARED_FILE_BYTES = 2 * 1024 * 1024;

/** Tests and settings come first, so that they are the last to be cut from a long list. */
async function listChanges(
  store: ObjectStore,
  beforeId: string,
  afterId: string,
  classify: FileClassifier,
): Promise<ClassifiedChange[]> {
  return (await diffTrees(store, beforeId, afterId))
    .map((change) => ({
      ...change,
      displayPath: toDisplayPath(change.path),
      role: classify(toDisplayPath(change.path)),
    }))
    .sort((a, b) => Number(!a.role) - Number(!b.role));
}

/** What cannot be compared is left to a person, unless it is a new test. */
function judgeUncompared({ displayPath: path, role, before, after }: ClassifiedChange): Weakening[] {
  if (role === undefined || (role === 'test' && !before)) return [];
  const kind = role === 'settings' ? 'settings' : after ? 'changed' : 'removed';
  return [{ path, kind, detail: after ? 'changed, and could not be compared line by line' : 'is deleted' }];
}

async function compareContents(store: ObjectStore, changes: ClassifiedChange[]): Promise<Weakening[]> {
  const relevant = changes.filter(({ role, displayPath }) => role || mayAffectTests(displayPath));
  const uncompared = relevant.splice(MAX_COMPARED_FILES);
  await store.keep(listBlobIds(relevant));
  const readContent = async (entry: TreeEntry | undefined): Promise<string | undefined> =>
    entry && (await store.read(entry.id, MAX_COMPARED_FILE_BYTES))?.content.toString();
  const compared = [];
  for (const change of relevant) {
    const [before, after] = [await readContent(change.before), await readContent(change.after)];
    if ((change.before && before === undefined) || (change.after && after === undefined))
      uncompared.push(change);
    else compared.push({ path: change.displayPath, role: change.role, before, after });
  }
  return [...findWeakenings(compared), ...uncompared.flatMap(judgeUncompared)];
}

/** A state that is there to write tests may change them, but may not skip or remove them, or change their settings. */
async function listWeakenings(
  store: ObjectStore,
  known: KnownTree,
  id: string,
  sinceStart: ClassifiedChange[],
  classify: FileClassifier,
): Promise<Weakening[]> {
  const all = await compareContents(store, sinceStart);
  if (known.testsWritten === known.start) return all;
  const recent = await compareContents(store, await listChanges(store, known.testsWritten, id, classify));
  const weakenings = [...recent, ...all.filter(({ kind }) => kind !== 'changed')];
  return [...new Map(weakenings.map((weakening) => [JSON.stringify(weakening), weakening])).values()];
}

export async function describeChanges(
  store: ObjectStore,
  known: KnownTree,
  id: string,
  { classify, sharesDiffs }: ChangeRules,
  hiddenFiles: Weakening[],
): Promise<Pick<ReportedTree, 'changes' | 'diff'>> {
  const changes = await listChanges(store, known.start, id, classify);
  const listed = changes.slice(0, MAX_CHANGED_FILES);
  const listedByPath = new Map(listed.map((change) => [change.path, change]));
  const changedAgain = (await diffTrees(store, known.latest || known.start, id)).filter(
    ({ path, before }) => listedByPath.has(path) && listedByPath.get(path)?.before?.id !== before?.id,
  );
  const [lines, recentLines] = await Promise.all([
    countChangedLines(store, listed),
    countChangedLines(store, changedAgain),
  ]);
  const weakenings = await listWeakenings(store, known, id, changes, classify);
  const files = listed.map(({ path, displayPath, role, before, after }): ChangedFile => ({
    path: displayPath,
    status: !before ? 'added' : after ? 'modified' : 'deleted',
    version: after ? `${after.mode}:${after.id.slice(0, 16)}` : '',
    ...(lines.get(path) ?? { added: 0, removed: 0 }),
    ...(role && { role }),
    ...(recentLines.has(path) && { recent: recentLines.get(path) }),
  }));
  return {
    changes: {
      since: known.start,
      files,
      ...(changes.length > listed.length && { omitted: changes.length - listed.length }),
      weakened: [...weakenings, ...hiddenFiles].slice(0, MAX_WEAKENINGS),
    },
    diff: await buildDiff(store, listed, sharesDiffs),
  };
}
