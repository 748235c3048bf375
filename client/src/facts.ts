import type { Call, Facts, FileFacts, Place } from '@statewright/engine/internal';
import { countLines, listReplacements, listCallTargets } from '@statewright/engine/targets';
import { readFileSync, statSync } from 'node:fs';
import { ifPresent } from './files.ts';
import { configFolder, stateFolder } from './folders.ts';
import { currentMachine, type Machine } from './machine.ts';
import { findProject, type Project } from './project.ts';
import { realPath } from './real-path.ts';

export interface SessionPaths {
  /** Where the call runs. */
  cwd: string;
  /** Where the session started, if the agent can move away from there. It decides the project. */
  folder?: string;
  /** Further folders of the host's workspace. A state's path rules apply in each, as in a worktree. */
  otherFolders?: string[];
  /** The host's settings, by their path below the project or the home folder. The agent may not change them. */
  settingsFiles?: string[];
  /** More files that the agent may not change, by their absolute path. */
  hookFiles?: string[];
  /** Folders where the host keeps the agent's plans and notes, which it may write in any state. */
  notes?: string[];
}

export const findSessionProject = ({ cwd, folder = cwd }: SessionPaths, machine: Machine): Project =>
  findProject(realPath(folder, machine.cwd, machine.home));

/** The folders that the engine judges a call's paths against, with symlinks resolved. */
export function resolvePlace(
  paths: SessionPaths,
  machine = currentMachine(),
  project = findSessionProject(paths, machine),
): Place {
  const { cwd, otherFolders = [], settingsFiles = [], hookFiles = [], notes = [] } = paths;
  const known = new Map<string, string>();
  const resolve = (path: string): string => realPath(path, machine.cwd, machine.home, known);
  const resolveAll = (all: string[]): string[] => [...new Set(all.map(resolve))];
  const otherRoots = otherFolders.map((other) => findProject(resolve(other)).root);
  const settings = settingsFiles.flatMap((file) => [`${project.root}/${file}`, `~/${file}`]);
  return {
    root: project.root,
    worktrees: [...new Set([...project.worktrees, ...otherRoots])].filter((root) => root !== project.root),
    cwd: resolve(cwd),
    home: resolve(machine.home),
    temp: resolveAll(process.platform === 'win32' ? [machine.temp] : [machine.temp, '/tmp']),
    secrets: resolveAll([configFolder(machine)]),
    hookFiles: resolveAll([stateFolder(machine), ...hookFiles, ...settings]),
    notes: resolveAll(notes),
  };
}

/** Hosts match an edit whatever the file's line ends are. */
const normalizeLineEnds = (text: string): string => text.replaceAll('\r\n', '\n');

/** What only this machine knows about a call. Throws when a file that matters cannot be read. */
export function gatherFacts(call: Call, place: Place): Facts {
  const replacements = ['Edit', 'MultiEdit'].includes(call.tool) ? listReplacements(call) : undefined;
  const files: [string, FileFacts][] = [];
  let occurrences: number[] | undefined;
  for (const { path, whole } of listCallTargets(call)) {
    const real = realPath(path, place.cwd, place.home);
    const stats = ifPresent(() => statSync(real, { throwIfNoEntry: false }));
    const needed = stats?.isFile() && (whole || replacements?.some(({ all }) => all));
    let text = needed ? normalizeLineEnds(readFileSync(real, 'utf8')) : undefined;
    const lines = whole && text !== undefined ? { lines: countLines(text) } : {};
    files.push([path, { real, exists: stats !== undefined, ...lines }]);
    // Each replacement works on what the one before it left.
    if (text !== undefined) {
      occurrences = replacements?.map((replacement) => {
        const [old, fresh] = [normalizeLineEnds(replacement.old), normalizeLineEnds(replacement.new)];
        const parts = old === '' ? [text] : (text ?? '').split(old);
        text = replacement.all ? parts.join(fresh) : text?.replace(old, () => fresh);
        return parts.length - 1;
      });
    }
  }
  return { ...place, files: Object.fromEntries(files), ...(occurrences && { occurrences }) };
}
