// Finds a project's own test, lint and type-check commands from its files.
import {
  DETECTED_CHECKS,
  MAX_PACKAGES,
  type DetectedCheck,
  type ProjectCheck,
} from '@statewright/engine/project-checks';
import { posix } from 'node:path';
import { detectCargo } from './cargo.ts';
import type { FoundPackage, FoundSuite } from './found-suite.ts';
import { detectGo } from './go.ts';
import { detectGradle, detectMaven } from './jvm.ts';
import { detectNode } from './node.ts';
import { detectOtherLanguages } from './other-languages.ts';
import { isWithin, type ProjectFiles } from './project-files.ts';
import { detectPython } from './python.ts';
import { addTaskSuites } from './task-runners.ts';

const DETECTORS = [
  detectPython,
  detectNode,
  detectCargo,
  detectGo,
  detectMaven,
  detectGradle,
  detectOtherLanguages,
];

const MAX_TEST_PATHS = 20;
const MAX_SPELLINGS = 20;
const MAX_COMMAND_LENGTH = 1000;
const LOOKS_LIKE_A_TEST = /(?:^|[/._-])(?:tests?|specs?)(?:[/._-]|$)|Tests?\.\w+$/;

const getPackageKey = ({ ecosystem, folder }: FoundPackage): string => `${ecosystem?.name}:${folder}`;

/** The test files themselves if they are few, or else the folders that hold them. */
function summarizePaths(paths: string[]): string[] {
  if (paths.length <= MAX_TEST_PATHS) return paths;
  const depth = Math.max(...new Set(paths.map((path) => path.split('/').length)));
  const shortened = new Set(
    paths.map((path) => (path.split('/').length === depth ? posix.dirname(path) : path)),
  );
  return shortened.has('.') ? ['.'] : summarizePaths([...shortened]);
}

/** Suites that check the same packages are spellings of one suite. */
function mergeSuites(suites: FoundSuite[]): FoundSuite[] {
  const merged = new Map<string, FoundSuite>();
  for (const suite of suites) {
    const key = JSON.stringify([...new Set(suite.packages.map(getPackageKey))].sort());
    const earlier = merged.get(key);
    merged.set(key, earlier ? { ...earlier, commands: [...earlier.commands, ...suite.commands] } : suite);
  }
  return [...merged.values()];
}

/** A run must stay small, so past the limit each of the widest suites stands for all of its packages. */
function limitPackages(suites: FoundSuite[]): FoundSuite[] {
  if (new Set(suites.flatMap(({ packages }) => packages.map(getPackageKey))).size <= MAX_PACKAGES)
    return suites;
  const covered = new Set<string>();
  const widest = suites
    .toSorted((a, b) => b.packages.length - a.packages.length)
    .flatMap((suite) => {
      const [first] = suite.packages;
      if (!first || suite.packages.every((one) => covered.has(getPackageKey(one)))) return [];
      for (const one of suite.packages) covered.add(getPackageKey(one));
      let { folder } = first;
      for (const other of suite.packages)
        while (!isWithin(folder, other.folder)) folder = posix.dirname(folder);
      return [{ ...suite, packages: [{ ecosystem: first.ecosystem, folder }] }];
    });
  return widest.slice(0, MAX_PACKAGES);
}

function toProjectCheck(name: DetectedCheck, found: FoundSuite[]): ProjectCheck {
  const suites = limitPackages(mergeSuites(found));
  const byKey = new Map<string, FoundPackage>();
  for (const one of suites.flatMap(({ packages }) => packages))
    if (!byKey.has(getPackageKey(one))) byKey.set(getPackageKey(one), one);
  const keys = [...byKey.keys()];
  return {
    name,
    packages: [...byKey.values()].map(({ folder, ecosystem, untested }) => ({
      folder,
      ...(ecosystem && { extensions: ecosystem.extensions }),
      ...(untested && { untested }),
    })),
    suites: suites.map(({ commands, packages }) => {
      const isListed = packages.every(({ testFiles, untested }) => untested || testFiles?.length);
      const testPaths = isListed ? summarizePaths(packages.flatMap(({ testFiles = [] }) => testFiles)) : [];
      return {
        commands: [...new Set(commands)]
          .filter((one, index) => index === 0 || one.length <= MAX_COMMAND_LENGTH)
          .slice(0, MAX_SPELLINGS),
        covers: [...new Set(packages.map((one) => keys.indexOf(getPackageKey(one))))],
        ...(testPaths.length > 0 && { testPaths }),
      };
    }),
  };
}

/**
 * A check with no suites says that the project has none. `tests` is left out instead when there are files that look
 * like tests but no known way to run them, and the workflow's own commands then apply.
 */
export function detectChecks(files: ProjectFiles): ProjectCheck[] {
  const suites = addTaskSuites(
    files,
    DETECTORS.flatMap((detect) => detect(files)),
  );
  return DETECTED_CHECKS.map((name) =>
    toProjectCheck(
      name,
      suites.filter(({ check }) => check === name),
    ),
  ).filter(
    ({ name, suites: own }) =>
      name !== 'tests' || own.length > 0 || files.list(LOOKS_LIKE_A_TEST).length === 0,
  );
}
