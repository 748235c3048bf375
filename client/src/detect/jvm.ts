// Maven and Gradle.
import { posix } from 'node:path';
import { quoteShellWord } from '../environment.ts';
import {
  quotePath,
  runIn,
  type Detector,
  type Ecosystem,
  type FoundPackage,
  type FoundSuite,
} from './found-suite.ts';
import { findEnclosing, type ProjectFiles } from './project-files.ts';

const JVM: Ecosystem = {
  name: 'jvm',
  extensions: ['java', 'kt', 'kts', 'scala', 'groovy'],
  programs: /\b(?:mvnw?|gradlew?)\b/,
};

interface BuildTool {
  program: string;
  wrapper: string;
  /** The goals that run the tests. */
  goals: string[];
  /** Lint goals, by the plugin's name in the build file. */
  linters: Record<string, string>;
  buildFiles: string[];
  /** The arguments that test one module, given its path below the top. */
  testModule(path: string): string[];
}

const MAVEN: BuildTool = {
  program: 'mvn',
  wrapper: 'mvnw',
  goals: ['test', 'verify', 'clean test', 'clean verify'],
  linters: { 'spotless-maven-plugin': 'spotless:check', 'maven-checkstyle-plugin': 'checkstyle:check' },
  buildFiles: ['pom.xml'],
  testModule: (path) =>
    ['test -pl % -am', 'test -pl %', '-pl % -am test', '-pl % test'].map((words) =>
      words.replace('%', () => quotePath(path)),
    ),
};

const GRADLE: BuildTool = {
  program: 'gradle',
  wrapper: 'gradlew',
  goals: ['test', 'check', 'build', 'clean test', 'clean build'],
  linters: {
    spotless: 'spotlessCheck',
    ktlint: 'ktlintCheck',
    detekt: 'detekt',
    checkstyle: 'checkstyleMain',
  },
  buildFiles: ['build.gradle', 'build.gradle.kts'],
  testModule: (path) => [':', ''].map((start) => quoteShellWord(`${start}${path.replaceAll('/', ':')}:test`)),
};

function findSuites(files: ProjectFiles, tool: BuildTool, top: string, modules: string[]): FoundSuite[] {
  const program = files.has(top, tool.wrapper) ? `./${tool.wrapper}` : tool.program;
  const toCommands = (words: string[]): string[] =>
    runIn(
      top,
      words.map((one) => `${program} ${one}`),
    );
  const toPackage = (folder: string): FoundPackage => ({ ecosystem: JVM, folder });
  const tested = modules.filter((folder) => files.has(folder, 'src/test')).map(toPackage);
  const build = tool.buildFiles.map((name) => files.read(top, name) ?? '').join('\n');
  const linter = Object.entries(tool.linters).find(([plugin]) => build.includes(plugin))?.[1];
  return [
    { check: 'tests', commands: toCommands(tool.goals), packages: [toPackage(top), ...tested] },
    ...tested.map((module): FoundSuite => ({
      check: 'tests',
      commands: toCommands(tool.testModule(posix.relative(top, module.folder))),
      packages: [module],
    })),
    ...(linter
      ? [{ check: 'lint' as const, commands: toCommands([linter]), packages: [toPackage(top)] }]
      : []),
  ];
}

export const detectMaven: Detector = (files) => {
  const folders = files.listProjectFolders(/pom\.xml/);
  const findTop = (folder: string): string => {
    const parent = folder === '.' ? undefined : findEnclosing(folders, folder);
    const isModule =
      parent !== undefined &&
      files.read(parent, 'pom.xml')?.includes(`<module>${posix.relative(parent, folder)}<`);
    return isModule ? findTop(parent) : folder;
  };
  const tops = new Map(folders.map((folder) => [folder, findTop(folder)]));
  return [...new Set(tops.values())].flatMap((top) =>
    findSuites(
      files,
      MAVEN,
      top,
      folders.filter((folder) => folder !== top && tops.get(folder) === top),
    ),
  );
};

export const detectGradle: Detector = (files) => {
  const isBuildLogic = (folder: string): boolean => /(?:^|\/)(?:buildSrc|build-logic)(?:\/|$)/.test(folder);
  const withSettings = files.listProjectFolders(/settings\.gradle(?:\.kts)?/);
  const projects = files
    .listProjectFolders(/(?:build|settings)\.gradle(?:\.kts)?/)
    .filter((folder) => !isBuildLogic(folder));
  const findTop = (folder: string): string => findEnclosing(withSettings, `${folder}/build.gradle`) ?? folder;
  return [...new Set(projects.map(findTop))].flatMap((top) =>
    findSuites(
      files,
      GRADLE,
      top,
      projects.filter((folder) => folder !== top && findTop(folder) === top),
    ),
  );
};
