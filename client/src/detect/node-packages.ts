// The package.json files of a project, and the workspaces that they form.
import { compileGlobs } from '@statewright/engine/globs';
import { posix } from 'node:path';
import { parseJson } from '../json.ts';
import { parseManifest, readTasks } from '../tasks/task-files.ts';
import { asObject, listStrings, type TaskScripts } from '../tasks/task.ts';
import { findEnclosing, isSideFolder, isWithin, type ProjectFiles } from './project-files.ts';

const LOCK_FILES = {
  pnpm: ['pnpm-lock.yaml', 'pnpm-workspace.yaml'],
  yarn: ['yarn.lock'],
  bun: ['bun.lock', 'bun.lockb'],
  npm: ['package-lock.json'],
};
const TEST_FILE = /(?:[._-](?:test|spec)|(?:^|\/)(?:test|test-[^/]*|(?:__tests__|test)\/.*))\.[cm]?[jt]sx?$/;

export type PackageManager = keyof typeof LOCK_FILES;

export interface NodePackage {
  folder: string;
  name?: string;
  manager: PackageManager;
  scripts: TaskScripts;
  dependencies: string[];
  testFiles: string[];
  /** The top of its workspace, if it is a member of one. */
  workspace?: NodePackage;
}

function findManager(files: ProjectFiles, folder: string): PackageManager {
  const declared = listStrings(parseManifest(files.read(folder, 'package.json')).packageManager)[0];
  const managers = Object.keys(LOCK_FILES) as PackageManager[];
  const manager =
    managers.find((name) => declared?.startsWith(`${name}@`)) ??
    managers.find((name) => files.has(folder, ...LOCK_FILES[name]));
  return manager ?? (folder === '.' ? 'npm' : findManager(files, posix.dirname(folder)));
}

/** The list under `packages:`, in block or flow style. A YAML library would add a millisecond to every start of the hook. */
function readPnpmGlobs(text = ''): string[] | undefined {
  const [, list] = /^packages:(.*(?:\r?\n(?![\w"']).*)*)/m.exec(text.replace(/(?<=^|\s)#.*/gm, '')) ?? [];
  const items = list?.matchAll(/'([^']*)'|"([^"]*)"|([^\s,[\]'"-][^\s,[\]]*)/g);
  return items && [...items].map(([, single, double, bare = '']) => single ?? double ?? bare);
}

function readMemberGlobs(files: ProjectFiles, folder: string): string[] {
  const { workspaces } = parseManifest(files.read(folder, 'package.json'));
  const globs =
    readPnpmGlobs(files.read(folder, 'pnpm-workspace.yaml')) ??
    listStrings(asObject(workspaces).packages ?? workspaces);
  // A folder's own manifest is matched, so that "web" does not take in the packages below it.
  return globs
    .filter((glob) => /^!?[^!]/.test(glob))
    .map((glob) => `${glob.replace(/\/$/, '')}/package.json`);
}

/** A package.json that is not JSON must not pass as a package with no tests, so it is taken to have a script for them. */
function readScripts(files: ProjectFiles, folder: string): TaskScripts {
  const scripts = readTasks('npm', (fileName) => files.read(folder, fileName)) ?? new Map<string, string>();
  const text = files.read(folder, 'package.json');
  const isBroken = text !== undefined && parseJson(text) === undefined;
  return isBroken ? new Map([['test', 'unknown'], ...scripts]) : scripts;
}

/** The root counts as a package even with no package.json, since Node can run tests without one. */
export function listNodePackages(files: ProjectFiles): NodePackage[] {
  const folders = [...new Set(['.', ...files.listFolders(/package\.json/)])];
  const workspaces: { top: NodePackage; isMember(path: string): boolean }[] = [];
  const packages = new Map<string, NodePackage>();
  for (const folder of folders) {
    const workspace = workspaces.find(
      ({ top, isMember }) =>
        isWithin(top.folder, folder) && isMember(posix.relative(top.folder, `${folder}/package.json`)),
    )?.top;
    if (!workspace && isSideFolder(folder)) continue;
    const { name, dependencies, devDependencies } = parseManifest(files.read(folder, 'package.json'));
    const found: NodePackage = {
      folder,
      name: listStrings(name)[0],
      manager: workspace?.manager ?? findManager(files, folder),
      scripts: readScripts(files, folder),
      dependencies: Object.keys({ ...asObject(dependencies), ...asObject(devDependencies) }),
      testFiles: [],
      workspace,
    };
    packages.set(folder, found);
    const globs = workspace ? [] : readMemberGlobs(files, folder);
    if (globs.length > 0) workspaces.push({ top: found, isMember: compileGlobs(globs) });
  }
  const kept = [...packages.keys()];
  for (const path of files.list(TEST_FILE))
    packages.get(findEnclosing(kept, path) ?? '.')?.testFiles.push(path);
  return [...packages.values()];
}
