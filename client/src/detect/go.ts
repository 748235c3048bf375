import { posix } from 'node:path';
import { suiteInPackage, type Detector, type Ecosystem } from './found-suite.ts';
import { findEnclosing } from './project-files.ts';

const GO: Ecosystem = {
  name: 'go',
  extensions: ['go'],
  programs: /\b(?:go|gotestsum|golangci-lint|staticcheck)\b/,
};
const LINTER_SETTINGS = ['yml', 'yaml', 'toml', 'json'].map((extension) => `.golangci.${extension}`);

/** `./...` stops at a nested module, so each module is a package of its own. */
export const detectGo: Detector = (files) => {
  const modules = files.listFolders(/go\.mod/);
  const tests = files.list(/_test\.go$/);
  return files.listProjectFolders(/go\.mod/).flatMap((folder) => {
    const own = tests.filter((path) => findEnclosing(modules, path) === folder);
    const isFlat = !files
      .list(/\.go$/)
      .some((path) => findEnclosing(modules, path) === folder && posix.dirname(path) !== folder);
    const hasLinter = files.has(folder, ...LINTER_SETTINGS) || files.has('.', ...LINTER_SETTINGS);
    const found = { ecosystem: GO, folder };
    return [
      ...suiteInPackage('tests', { ...found, untested: own.length === 0 }, [
        'go test ./...',
        ...(isFlat ? ['go test', 'go test .'] : []),
      ]),
      ...suiteInPackage(
        'lint',
        found,
        hasLinter ? ['golangci-lint run', 'golangci-lint run ./...'] : ['go vet ./...'],
      ),
    ];
  });
};
