// A test whose own lines are unchanged can still be weakened by what is put around it.
import type { Weakening } from '@statewright/engine/tree-facts';
import { groupBy } from './matching.ts';
import { listScopes, type Part, type Scope } from './outline.ts';

const SKIP =
  /\b(?:skip\w*|importorskip|xfail|expectedFailure|todo|fixme|failing|fails|x(?:it|test|describe|context)|pending|ignored?|Disabled\w*|Explicit|assume\w+|should_panic|cfg|go:build|__test__)\b|\+build/gi;

const countSkips = (code: string): number => code.replace(/"[^"]*"/g, '').match(SKIP)?.length ?? 0;

export const addsSkip = (before: string, after: string): boolean => countSkips(after) > countSkips(before);

/** Whether the part takes the name from outside, as opposed to having a variable or a property of that name. */
export function usesName({ text }: Part, name: string): boolean {
  const code = ` ${text.replace(/"[^"]*"/g, '')} `.replaceAll(' self . ', ' ');
  const word = name.replace(/\W/g, '\\$&');
  const local = new RegExp(
    ` (?:for|as) ${word} | ${word} = | ${word} (?:, \\w+ ){0,5}(?::=|=>|\\) =>|[}\\]] =) `,
  );
  const property = new RegExp(`\\. ${word} |[{,] ${word} :`, 'g');
  const variables = code.replace(property, '');
  return variables.includes(` ${name} `) && !local.test(variables);
}

/** What each name that is visible in a scope stands for. */
function listMeanings(scope: Scope): Map<string, string> {
  const bindings = listScopes(scope).flatMap(({ imports, parts }) => [
    ...new Map(
      imports.map(({ name, source }) => [name + source, { name, meaning: `import ${source}` }]),
    ).values(),
    ...parts.flatMap(({ names }) => names.map((name) => ({ name, meaning: 'definition' }))),
  ]);
  const byName = groupBy(bindings, ({ name }) => name);
  return new Map([...byName].map(([name, all]) => [name, all.map(({ meaning }) => meaning).join()]));
}

function listReboundNames(before: Scope, after: Scope): string[] {
  const old = listMeanings(before);
  return [...listMeanings(after)].flatMap(([name, meaning]) => {
    const was = old.get(name);
    // A helper that moves to a shared file is imported from then on. Its code is compared by itself.
    const isMovedHelper = was === 'definition' && /^import [^,]*$/.test(meaning);
    return meaning === was || isMovedHelper ? [] : [name];
  });
}

const listSetUp = (scope: Scope): Part[] =>
  listScopes(scope).flatMap(({ parts }) => parts.filter(({ kind }) => kind === 'set-up'));

const listMarkedSuites = (scope: Scope): Scope[] =>
  listScopes(scope).filter(({ parent, header, language }) => parent && !language.plainSuite.test(header));

/** Compares what is around `parts` now with what was around them. `added` holds the parts that are new. */
export function compareSurroundings(
  before: Scope,
  after: Scope,
  parts: Part[],
  added: Set<Part>,
): Weakening[] {
  const { path } = after;
  const oldHeaders = new Set(listScopes(before).map(({ header }) => header));
  const suites = listMarkedSuites(after)
    .filter(({ header }) => !oldHeaders.has(header))
    .map(({ name, header }): Weakening =>
      addsSkip([...oldHeaders].join(' '), header)
        ? { path, kind: 'skipped', detail: `skips the tests in ${name}` }
        : { path, kind: 'changed', detail: `changes how the tests in ${name} run` },
    );

  const oldSetUp = new Set(listSetUp(before).map(({ head }) => head));
  const oldTexts = new Set(listSetUp(before).map(({ text }) => text));
  const setUp = listSetUp(after)
    .filter((part) => !oldTexts.has(part.text) && (added.has(part) || !oldSetUp.has(part.head)))
    .map(({ label, text }): Weakening =>
      addsSkip('', text)
        ? { path, kind: 'skipped', detail: `skips existing tests with ${label}` }
        : { path, kind: 'changed', detail: `adds ${label} to the set-up of existing tests` },
    );

  const ownNames = new Set([
    ...listScopes(after).map(({ name }) => name),
    ...parts.flatMap(({ names }) => names),
  ]);
  const names = listReboundNames(before, after).flatMap((name): Weakening[] => {
    const count = listScopes(after).map(
      ({ parts: all }) => all.filter((part) => part.names.includes(name)).length,
    );
    if (ownNames.has(name)) {
      // In the other languages, a second definition is an overload or an error.
      const isShadowed =
        after.language.layout !== 'semicolons' && count.some((definitions) => definitions > 1);
      return isShadowed
        ? [{ path, kind: 'removed', detail: `replaces ${name} with another of the same name` }]
        : [];
    }
    const user = parts.find((part) => usesName(part, name));
    return user ? [{ path, kind: 'changed', detail: `changes what ${name} means in ${user.label}` }] : [];
  });
  return [...suites, ...setUp, ...names];
}
