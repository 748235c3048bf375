// What the user's machine reports about a project's own checks when a run starts. It is stored with the run.

/** The checks that Statewright can find in a project's own files. */
export const DETECTED_CHECKS = ['tests', 'lint', 'typecheck'] as const;
export type DetectedCheck = (typeof DETECTED_CHECKS)[number];

export const MAX_PACKAGES = 200;

/** A part of the project that can be checked by itself. */
export interface CheckedPackage {
  /** Relative to the checkout, which is ".". */
  folder: string;
  /** The file extensions of its language, which tell apart two packages in one folder. Absent means any. */
  extensions?: string[];
  /** It must pass whatever changed, because the settings bind its command. */
  always?: true;
  /** It had no tests when the run started, so it may be run but is never asked for. */
  untested?: true;
}

export interface Suite {
  /** Ways to run it, each as a line from the project root. The first is the one that messages and evidence name. */
  commands: string[];
  /** The packages that it checks, by their index. */
  covers: number[];
  /** Files or folders that together hold all of its test files. */
  testPaths?: string[];
}

/** With no suites, it says that the project has no such check. */
export interface ProjectCheck {
  name: string;
  /** The repository's settings give it, so it replaces a check of this name in any workflow. */
  bound?: true;
  /** Where `statewright check` finds those settings, if not at the project root. */
  settingsFolder?: string;
  packages: CheckedPackage[];
  suites: Suite[];
}

/** A project's check, as it stands in for one check of one workflow of a run. */
export interface RunCheck extends ProjectCheck {
  scope: string;
  check: string;
  optional?: true;
}
