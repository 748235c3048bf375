import { compileGlobs } from '@statewright/engine/globs';
import { posix } from 'node:path';
import { quoteShellWord } from '../environment.ts';
import { asObject, listStrings, parseToml } from '../tasks/task.ts';
import { runIn, type Detector, type Ecosystem, type FoundSuite } from './found-suite.ts';
import { isSideFolder, isWithin, type ProjectFiles } from './project-files.ts';

const RUST: Ecosystem = { name: 'cargo', extensions: ['rs'], programs: /\bcargo\b/ };

interface Crate {
  folder: string;
  /** Absent for a workspace's top that is no crate itself. */
  name?: string;
  workspace: Record<string, unknown>;
  text: string;
}

function readCrate(files: ProjectFiles, folder: string): Crate {
  const text = files.read(folder, 'Cargo.toml') ?? '';
  const manifest = parseToml(text);
  return {
    folder,
    // A manifest that cannot be read, as after a merge conflict, must not make a crate pass as one with no tests.
    name:
      Object.keys(manifest).length === 0
        ? posix.basename(folder)
        : listStrings(asObject(manifest.package).name)[0],
    workspace: asObject(manifest.workspace),
    text,
  };
}

function listMembers(top: Crate, crates: Crate[]): Crate[] {
  const { members, exclude } = top.workspace;
  const globs = [...listStrings(members), ...listStrings(exclude).map((glob) => `!${glob}`)];
  const isListed = listStrings(members).length > 0 ? compileGlobs(globs) : () => false;
  const isMember = ({ folder, text }: Crate): boolean =>
    isWithin(top.folder, folder) &&
    isListed(posix.relative(top.folder, folder)) &&
    !/^\[workspace\]/m.test(text);
  return crates.filter((crate) => crate.name !== undefined && (crate === top || isMember(crate)));
}

function findSuites(files: ProjectFiles, top: Crate, members: Crate[]): FoundSuite[] {
  const usesClippy = /clippy/.test(top.text) || files.has(top.folder, 'clippy.toml', '.clippy.toml');
  const tools = [
    {
      check: 'tests' as const,
      programs: [
        'cargo test',
        ...(files.has(top.folder, '.config/nextest.toml') ? ['cargo nextest run'] : []),
      ],
    },
    ...(usesClippy
      ? [{ check: 'lint' as const, programs: ['cargo clippy', 'cargo clippy --all-targets'] }]
      : []),
  ];
  // With no option, cargo runs only the top crate of a workspace, or its `default-members`.
  const bareRunsAll = !top.workspace['default-members'] && (top.name === undefined || members.length === 1);
  const wholeOptions = [...(bareRunsAll ? [''] : []), ' --workspace', ' --all'];
  return tools.flatMap(({ check, programs }) => {
    const toSuite = (commands: string[], crates: Crate[]): FoundSuite => ({
      check,
      commands,
      packages: crates.map(({ folder }) => ({ ecosystem: RUST, folder })),
    });
    const withOptions = (options: string[]): string[] =>
      runIn(
        top.folder,
        programs.flatMap((program) => options.map((option) => program + option)),
      );
    return [
      toSuite(withOptions(wholeOptions), members),
      ...members.map((crate) => {
        const name = quoteShellWord(crate.name ?? '');
        const inFolder =
          crate === top && top.workspace['default-members'] ? [] : runIn(crate.folder, programs);
        return toSuite([...withOptions([` -p ${name}`, ` --package ${name}`]), ...inFolder], [crate]);
      }),
    ];
  });
}

export const detectCargo: Detector = (files) => {
  const crates = files.listFolders(/Cargo\.toml/).map((folder) => readCrate(files, folder));
  const seen = new Set<Crate>();
  return crates.flatMap((top) => {
    if (seen.has(top) || isSideFolder(top.folder)) return [];
    const members = listMembers(top, crates);
    for (const member of members) seen.add(member);
    return members.length > 0 ? findSuites(files, top, members) : [];
  });
};
