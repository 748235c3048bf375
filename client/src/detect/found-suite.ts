import type { DetectedCheck } from '@statewright/engine/project-checks';
import { quoteShellWord } from '../environment.ts';
import type { ProjectFiles } from './project-files.ts';

export interface Ecosystem {
  name: string;
  extensions: string[];
  /** Matches a script that runs one of its tools. */
  programs: RegExp;
}

export interface FoundPackage {
  /** Absent for a package that is known only from a task, such as `make test`. */
  ecosystem?: Ecosystem;
  folder: string;
  untested?: boolean;
  testFiles?: string[];
}

/** One way in which a project runs a check. */
export interface FoundSuite {
  check: DetectedCheck;
  /** Equivalent lines from the project root. The first is the usual one. */
  commands: string[];
  packages: FoundPackage[];
}

export type Detector = (files: ProjectFiles) => FoundSuite[];

/** A path as one word of a command, which no program can take for an option. */
export const quotePath = (path: string): string => quoteShellWord(path.startsWith('-') ? `./${path}` : path);

/** The commands as lines that start at the project root. */
export const runIn = (folder: string, commands: string[]): string[] =>
  folder === '.' ? commands : commands.map((command) => `cd ${quotePath(folder)} && ${command}`);

/** The suite of a single package, or none when there is no command. */
export const suiteInPackage = (
  check: DetectedCheck,
  found: FoundPackage,
  commands: string[],
): FoundSuite[] =>
  commands.length > 0 ? [{ check, commands: runIn(found.folder, commands), packages: [found] }] : [];
