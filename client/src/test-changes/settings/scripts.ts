import type { Setting } from './sections.ts';

/** Keeps the entries that `roots` lead to. `listReferences` gives the keys that an entry runs or reads. */
function keepReachable(
  entries: Setting[],
  roots: string[],
  listReferences: (entry: Setting) => string[],
): Setting[] {
  const reached = new Set(roots);
  for (const key of reached) {
    for (const entry of entries.filter(([name]) => name === key)) {
      for (const reference of listReferences(entry)) reached.add(reference);
    }
  }
  return entries.filter(([key]) => reached.has(key));
}

/** The `test` script of a package and all that it runs. */
export function listTestScripts(scripts: Setting[]): Setting[] {
  const names = scripts.map(([name]) => name);
  return keepReachable(scripts, ['test'], ([name, command]) => {
    const words = command.match(/[\w:.*-]+/g)?.map((word) => word.replace(/^npm:/, '')) ?? [];
    const isNamed = (other: string): boolean =>
      words.some(
        (word) => word === other || (word.includes(':*') && other.startsWith(word.replace(/\*.*/, ''))),
      );
    return [`pre${name}`, `post${name}`, ...names.filter(isNamed)];
  });
}

/** The `test` and `check` targets of a Makefile or justfile, with the targets and variables that they use. */
export function listTestTargets(text: string): Setting[] {
  const entries: Setting[] = [];
  let current: Setting[] = [];
  for (const line of text.replaceAll('\\\n', ' ').split('\n')) {
    const code = line
      .replace(/(?:^|\s)#.*/, '')
      .trim()
      .replace(/\s+/g, ' ');
    if (code === '') continue;
    if (/^\s/.test(line)) {
      for (const entry of current) entry[1] += `\n${code}`;
      continue;
    }
    // A line that names nothing, such as `include` or `export`, bears on every target.
    const [, names = 'make'] = /^(?!export |-?include )(?:override )?([^:=?+]+)[:=?+]/.exec(code) ?? [];
    current = names
      .trim()
      .split(' ')
      .map((name) => [name, code]);
    entries.push(...current);
  }
  const roots = [
    'test',
    'tests',
    'check',
    'make',
    'SHELL',
    'MAKEFLAGS',
    '.IGNORE',
    '.ONESHELL',
    '.SHELLFLAGS',
  ];
  return keepReachable(entries, roots, ([, code]) => code.match(/[\w./-]+/g) ?? []);
}
