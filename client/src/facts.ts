import type { Call, Facts, FileFacts, Place } from '@statewright/engine/internal';
import { countLines, replacementsOf, targetsOf } from '@statewright/engine/targets';
import { readFileSync, statSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { ifPresent } from './files.ts';
import { configFolder, stateFolder } from './folders.ts';
import { findProject } from './project.ts';
import { realPath } from './real-path.ts';

export interface Whereabouts {
  /** Where the call runs. */
  cwd: string;
  /** Where the session started, if the agent can move away from there. It decides the project. */
  folder?: string;
  hookFiles?: string[];
  notes?: string[];
}

const allReal = (paths: string[]): string[] => [...new Set(paths.map((path) => realPath(path)))];

export function placeOf({ cwd, folder = cwd, hookFiles = [], notes = [] }: Whereabouts): Place {
  return {
    ...findProject(folder),
    cwd: realPath(cwd),
    home: realPath(homedir()),
    temp: allReal(process.platform === 'win32' ? [tmpdir()] : [tmpdir(), '/tmp']),
    secrets: allReal([configFolder()]),
    hookFiles: allReal([stateFolder(), ...hookFiles]),
    notes: allReal(notes),
  };
}

/** Hosts match an edit whatever the file's line ends are. */
const unix = (text: string): string => text.replaceAll('\r\n', '\n');

/** What only this machine knows about a call. Throws when a file that matters cannot be read. */
export function gatherFacts(call: Call, place: Place): Facts {
  const replacements = /^(Multi)?Edit$/.test(call.tool) ? replacementsOf(call) : undefined;
  const files: [string, FileFacts][] = [];
  let occurrences: number[] | undefined;
  for (const { path, whole } of targetsOf(call)) {
    const real = realPath(path, place.cwd);
    const stats = ifPresent(() => statSync(real, { throwIfNoEntry: false }));
    const needed = stats?.isFile() && (whole || replacements?.some(({ all }) => all));
    let text = needed ? unix(readFileSync(real, 'utf8')) : undefined;
    const lines = whole && text !== undefined ? { lines: countLines(text) } : {};
    files.push([path, { real, exists: stats !== undefined, ...lines }]);
    // Each replacement works on what the one before it left.
    if (text !== undefined) {
      occurrences = replacements?.map((replacement) => {
        const [old, fresh] = [unix(replacement.old), unix(replacement.new)];
        const parts = old === '' ? [text] : (text ?? '').split(old);
        text = replacement.all ? parts.join(fresh) : text?.replace(old, () => fresh);
        return parts.length - 1;
      });
    }
  }
  return { ...place, files: Object.fromEntries(files), ...(occurrences && { occurrences }) };
}
