// Each reader takes a statement as `renderNodes` prints it, and returns undefined if it is no import.

/** A name that an import brings into a file. The name is empty when the import is only there for its effects. */
export interface ImportedName {
  name: string;
  source: string;
}
export type ImportReader = (statement: string) => ImportedName[] | undefined;

/** Reads a list such as `a , b as c`. */
function readNames(list: string, module: string): ImportedName[] {
  const items = list.replace(/[(){}]|\btype /g, '').split(',');
  return items.flatMap((item) => {
    const [original = '', alias = original] = item.split(/ as | : /).map((word) => word.trim());
    return original ? [{ name: alias, source: `${module} ${original}` }] : [];
  });
}

export const readPythonImport: ImportReader = (statement) => {
  const [, module, list] = /^(?:from (.+) )?import (.+)$/.exec(statement) ?? [];
  if (list === undefined) return undefined;
  if (list === '*') return [{ name: '', source: `${module}` }];
  // `import os.path` binds `os`.
  return readNames(module ? list : list.replace(/(?: \. \w+)+(?= ,|$)/g, ''), module ?? '');
};

export const readJavaScriptImport: ImportReader = (statement) => {
  const [, list, path] =
    /^import (?:(.+) from )?"(.*)"$/.exec(statement) ??
    /^(?:(?:const|let|var) (.+) = )?require \( "([^"]*)" \)$/.exec(statement) ??
    [];
  if (path === undefined) return undefined;
  // The way up changes when a test file moves.
  const module = path.replace(/^(?:\.\.?\/)+|^node:/, '');
  return list === undefined ? [{ name: '', source: module }] : readNames(list, module);
};

export const readGoImport: ImportReader = (statement) => {
  if (statement.startsWith('package ')) return [];
  if (!statement.startsWith('import ')) return undefined;
  return [...statement.slice('import'.length).matchAll(/(?:([\w.]+) )?"([^"]*)"/g)].map(
    ([, alias, source = '']) => ({
      name: alias === '_' ? '' : (alias ?? source.replace(/.*\//, '')),
      source,
    }),
  );
};

/** For Rust's `use`, C#'s `using`, and `import` in Java and Kotlin. */
export const readPathImport: ImportReader = (statement) => {
  if (/^(?:package|namespace) [\w .]+$/.test(statement)) return [];
  const [, path] = /^(?:use|using|import) (?:static )?([^(]+)$/.exec(statement) ?? [];
  if (path === undefined) return undefined;
  const source = path.replace(/^(?:super|crate) /, 'self ').replace(/ .*/, '');
  return [...path.matchAll(/(\w+)(?= [,}=]|$)/g)].map(([name]) => ({ name, source }));
};

export const readRubyImport: ImportReader = (statement) =>
  /^require(?:_relative)? /.test(statement) ? [] : undefined;
