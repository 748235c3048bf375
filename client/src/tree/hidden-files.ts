// Ignored files are outside the fingerprint, so a new ignore rule could hide a change. Each ignored path is judged
// once, when it first appears in a run.
import type { Weakening } from '@statewright/engine/tree-facts';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { devNull } from 'node:os';
import { join } from 'node:path';
import { readText, writeText } from '../files.ts';
import { isCachePath } from './caches.ts';
import type { Fingerprint } from './fingerprint.ts';
import { askGit, joinRecords, splitRecords, toDiskPath, toDisplayPath, type GitPath } from './git.ts';
import type { ObjectStore } from './object-store.ts';
import { readFileStamp } from './repository.ts';

type IgnoreRules = ReturnType<Fingerprint['readIgnoreRules']>;

interface IgnoreRecord {
  startRules: IgnoreRules;
  harmless: GitPath[];
  /** The file stamp of each harmless path that can decide which tests run. */
  stamps: [path: GitPath, stamp: string][];
  hidden: [path: GitPath, detail: string][];
}

export interface IgnoredPathJudge {
  root: string;
  isAfterCheck: boolean;
  decidesTests(path: GitPath): boolean;
  isMadeByCheck(path: GitPath): Promise<boolean>;
}

const IGNORED_SETTINGS = 'can decide which tests run, and git ignores it';

/** Has git match the paths in a scratch folder that holds nothing but these rules. */
async function filterIgnored(store: ObjectStore, rules: IgnoreRules, paths: GitPath[]): Promise<GitPath[]> {
  const scratch = mkdtempSync(join(store.folder, 'rules-'));
  try {
    for (const [folder, text] of rules) {
      mkdirSync(toDiskPath(scratch, folder), { recursive: true });
      writeFileSync(toDiskPath(scratch, `${folder}.gitignore`), `${text}\n`, {
        encoding: 'latin1',
        flag: 'a',
      });
    }
    const matches = await askGit(['check-ignore', '--no-index', '-z', '--stdin'], {
      cwd: scratch,
      env: { ...store.env, GIT_DIR: store.folder, GIT_WORK_TREE: scratch },
      config: { 'core.excludesFile': devNull },
      // A leading colon would be read as the start of a pathspec's options.
      input: joinRecords(paths.map((path) => `./${path}`)),
    });
    return matches ? splitRecords(matches).map((path) => path.slice(2)) : [];
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

async function judgeNewPaths(
  store: ObjectStore,
  record: IgnoreRecord,
  fingerprint: Fingerprint,
  paths: GitPath[],
  judge: IgnoredPathJudge,
): Promise<IgnoreRecord> {
  const hidden = new Map(record.hidden);
  const doubtful: GitPath[] = [];
  for (const path of paths.filter((path) => !isCachePath(path))) {
    const folder = path.slice(0, path.lastIndexOf('/') + 1);
    if (!judge.decidesTests(path)) {
      if (!(await judge.isMadeByCheck(path))) doubtful.push(path);
    } else if (folder === '' || !(await judge.isMadeByCheck(folder))) {
      // One in a build's own folder, such as a generated Makefile, is harmless.
      hidden.set(path, IGNORED_SETTINGS);
    }
  }
  if (
    doubtful.length > 0 &&
    JSON.stringify(fingerprint.readIgnoreRules()) !== JSON.stringify(record.startRules)
  ) {
    const { subfolder = '' } = fingerprint;
    const ignoredAtStart = new Set(
      await filterIgnored(
        store,
        record.startRules,
        doubtful.map((path) => subfolder + path),
      ),
    );
    for (const path of doubtful)
      if (!ignoredAtStart.has(subfolder + path)) hidden.set(path, 'is hidden by a new ignore rule');
  }
  return {
    ...record,
    harmless: [...record.harmless, ...paths.filter((path) => !hidden.has(path))],
    hidden: [...hidden],
  };
}

/** An ignored settings file was harmless only as long as nothing but a check wrote it. */
function judgeEditedSettings(
  record: IgnoreRecord,
  { root, isAfterCheck, decidesTests }: IgnoredPathJudge,
): IgnoreRecord {
  const earlier = new Map(record.stamps);
  const stamps = record.harmless
    .filter((path) => decidesTests(path) && !isCachePath(path))
    .map((path): [GitPath, string] => [path, readFileStamp(toDiskPath(root, path))]);
  const edited = stamps.filter(
    ([path, stamp]) => !isAfterCheck && stamp !== '' && stamp !== (earlier.get(path) || stamp),
  );
  const hidden = new Map([...record.hidden, ...edited.map(([path]) => [path, IGNORED_SETTINGS] as const)]);
  return { ...record, stamps, hidden: [...hidden] };
}

/** Gives undefined as long as nothing was ever hidden in this run. The first call notes what is ignored at the start. */
export async function findHiddenFiles(
  store: ObjectStore,
  fingerprint: Fingerprint,
  judge: IgnoredPathJudge,
): Promise<Weakening[] | undefined> {
  const file = join(store.folder, 'ignored.json');
  const text = readText(file);
  let record: IgnoreRecord = text
    ? (JSON.parse(text) as IgnoreRecord)
    : { startRules: fingerprint.readIgnoreRules(), harmless: fingerprint.ignored, stamps: [], hidden: [] };
  const judged = new Set([...record.harmless, ...record.hidden.map(([path]) => path)]);
  const newPaths = fingerprint.ignored.filter((path) => !judged.has(path));
  record = judgeEditedSettings(await judgeNewPaths(store, record, fingerprint, newPaths, judge), judge);
  const updatedText = JSON.stringify(record);
  if (updatedText !== text) writeText(file, updatedText);

  if (record.hidden.length === 0) return undefined;
  const ignoredNow = new Set(fingerprint.ignored);
  return record.hidden
    .filter(([path]) => ignoredNow.has(path))
    .map(([path, detail]) => ({ path: toDisplayPath(path), kind: 'settings', detail }));
}

/** Matches the paths that git ignores now, or did earlier in the run. */
export function createIgnoredMatcher(
  store: ObjectStore,
  fingerprint: Fingerprint,
): (path: GitPath) => boolean {
  const record = JSON.parse(readText(join(store.folder, 'ignored.json')) ?? '{}') as Partial<IgnoreRecord>;
  const entries = [...fingerprint.ignored, ...(record.harmless ?? [])];
  return (path) => entries.some((entry) => path === entry || (entry.endsWith('/') && path.startsWith(entry)));
}
