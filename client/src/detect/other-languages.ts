// Languages for which one file in a folder says how its tests are run.
import { suiteInPackage, type Detector, type Ecosystem } from './found-suite.ts';
import { findEnclosing, type ProjectFiles } from './project-files.ts';

interface SimpleEcosystem extends Ecosystem {
  projectFile: RegExp;
  listTestCommands(files: ProjectFiles, folder: string): string[];
}

const ECOSYSTEMS: SimpleEcosystem[] = [
  {
    name: 'deno',
    extensions: ['ts', 'tsx', 'js'],
    programs: /\bdeno\b/,
    projectFile: /deno\.jsonc?/,
    listTestCommands(files, folder) {
      const settings = files.read(folder, 'deno.json') ?? files.read(folder, 'deno.jsonc') ?? '';
      if (files.has(folder, 'package.json')) return [];
      return [...(/"test"\s*:\s*"/.test(settings) ? ['deno task test'] : []), 'deno test', 'deno test -A'];
    },
  },
  {
    name: 'ruby',
    extensions: ['rb', 'erb', 'rake'],
    programs: /\b(?:rspec|rake|rails)\b/,
    projectFile: /Gemfile|\.rspec/,
    listTestCommands(files, folder) {
      if (files.has(folder, 'spec'))
        return [...(files.has(folder, 'Gemfile') ? ['bundle exec rspec'] : []), 'rspec'];
      if (!files.has(folder, 'test') || !files.has(folder, 'Rakefile')) return [];
      return [
        ...(files.has(folder, 'bin/rails') ? ['bin/rails test'] : []),
        'bundle exec rake test',
        'rake test',
      ];
    },
  },
  {
    name: 'dotnet',
    extensions: ['cs', 'fs', 'vb'],
    programs: /\bdotnet\b/,
    projectFile: /[^/]*\.slnx?/,
    listTestCommands: () => ['dotnet test'],
  },
  {
    name: 'php',
    extensions: ['php'],
    programs: /\b(?:phpunit|composer|artisan)\b/,
    projectFile: /phpunit\.xml(?:\.dist)?/,
    listTestCommands: (files, folder) => [
      'vendor/bin/phpunit',
      ...(files.has(folder, 'artisan') ? ['php artisan test'] : []),
    ],
  },
  {
    name: 'elixir',
    extensions: ['ex', 'exs'],
    programs: /\bmix\b/,
    projectFile: /mix\.exs/,
    listTestCommands: () => ['mix test'],
  },
];

export const detectOtherLanguages: Detector = (files) =>
  ECOSYSTEMS.flatMap((ecosystem) =>
    files
      .listProjectFolders(ecosystem.projectFile)
      // The outermost project runs the tests of those below it.
      .filter((folder, _, all) => folder === '.' || findEnclosing(all, folder) === undefined)
      .flatMap((folder) =>
        suiteInPackage('tests', { ecosystem, folder }, ecosystem.listTestCommands(files, folder)),
      ),
  );
