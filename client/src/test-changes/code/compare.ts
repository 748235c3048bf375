import type { Weakening } from '@statewright/engine/tree-facts';
import type { FileChange } from '../file-change.ts';
import { findLanguage } from './languages.ts';
import { groupBy, locatePart, matchParts } from './matching.ts';
import { listScopes, outlineFile, type Part, type Scope } from './outline.ts';
import { addsSkip, compareSurroundings, usesName } from './surroundings.ts';
import { findTableNames } from './tables.ts';

const PARKED_FOLDER =
  /(?:^|\/)(?:[._](?!_tests__)[^/]*|node_modules|testdata|fixtures|build|dist|venv|old|disabled|skip\w*|archive\w*|broken)\//;
const RUST_TEST_CODE = /# (?:! )?\[ (?:cfg \( (?:all \( )?test|(?:\w+ :: )?(?:rs)?test)\b/;

const getFolder = (path: string): string => path.replace(/[^/]*$/, '');

function outlineVersion({ path, role, before, after }: FileChange, source: string | undefined): Part[] {
  const language = findLanguage(path);
  if (source === undefined || !language) return [];
  // Both versions must agree on which lists are tables, and a new loop must not turn an old list into one.
  const parts = outlineFile(path, source, language, findTableNames(before ?? after ?? ''));
  if (role !== undefined) return parts;
  // A source file, of which only the inline tests count.
  const holdsTests = new Set(parts.filter(({ kind }) => kind === 'test').map(({ scope }) => scope));
  return parts.filter(
    ({ head, scope }) =>
      RUST_TEST_CODE.test(head) ||
      listScopes(scope).some(
        (outer) => outer.parent && (holdsTests.has(outer) || RUST_TEST_CODE.test(outer.header)),
      ),
  );
}

/** Whether a runner that found a test in `from` would find it in `to`. */
function isStillCollected({ path: from, language }: Scope, { path: to }: Scope): boolean {
  if (from === to) return true;
  if (PARKED_FOLDER.test(to) && !PARKED_FOLDER.test(from)) return false;
  return language.testFile.test(to) || (!language.testFile.test(from) && getFolder(from) === getFolder(to));
}

function describeLoss(part: Part, successor: Part | undefined): Weakening {
  const { path } = part.scope;
  if (!successor) return { path, kind: 'removed', detail: `removes ${part.label}` };
  return addsSkip(part.text, successor.text)
    ? { path, kind: 'skipped', detail: `skips ${part.label}` }
    : { path, kind: 'changed', detail: `changes ${part.label}` };
}

/** As in `calc.add = fake`, which lasts for every later test in the process. */
function patchesImport({ kind, text, scope }: Part): boolean {
  const assignment =
    kind === 'set-up'
      ? /^(?:setattr \( (\w+)|(\w+)(?: \. \w+)+ = )/
      : /(?<!\. )\b(\w+)(?: \. \w+){1,5} = (?:lambda|function|\( [\w ,]*\) =>)/;
  const name = assignment.exec(text)?.slice(1).join('');
  const isRestored = /\b(?:finally|after|addCleanup)\b/.test(text);
  return !isRestored && listScopes(scope).some(({ imports }) => imports.some((found) => found.name === name));
}

/** Finds the new code that reaches beyond the tests next to it. */
function findGlobalEffects(added: Part[]): Weakening[] {
  const suites = new Set(added.flatMap(({ scope }) => listScopes(scope)));
  const focused = [...suites].filter(({ header, language }) => language.global?.test(header));
  const withoutStrings = (text: string): string => text.replace(/"[^"]*"/g, '""');
  const parts = added.filter(
    (part) => part.scope.language.global?.test(withoutStrings(part.text)) || patchesImport(part),
  );
  return [
    ...focused.map(({ path, name, header }) => ({ path, label: name, text: header })),
    ...parts.map(({ scope, label, text }) => ({ path: scope.path, label, text })),
  ].map(({ path, label, text }) =>
    /\b(?:only|focus|fit|fdescribe|fcontext)\b/.test(withoutStrings(text))
      ? { path, kind: 'skipped', detail: `runs only ${label}` }
      : { path, kind: 'changed', detail: `adds ${label}, which can act on other tests` },
  );
}

/** A conftest.py is around tests that are not among the changed files, so it may gain only what new code asks for. */
function findConftestEffects(added: Part[], kept: Part[]): Weakening[] {
  const isOnlyForNewCode = (part: Part): boolean =>
    part.names.every(
      (name) =>
        !/\bfixture\b/.test(part.head) ||
        (added.some((other) => other !== part && usesName(other, name)) &&
          !kept.some((old) => usesName(old, name))),
    );
  return added
    .filter(({ scope }) => /(?:^|\/)conftest\.py$/.test(scope.path))
    .filter((part) => part.kind === 'set-up' || !isOnlyForNewCode(part))
    .map(({ scope, label }) => ({
      path: scope.path,
      kind: 'settings',
      detail: `adds ${label}, which can act on existing tests`,
    }));
}

/** Compares test code statement by statement, across all the files at once so that a move is no loss. */
export function compareTestCode(changes: FileChange[]): Weakening[] {
  const before = changes.flatMap((change) => outlineVersion(change, change.before));
  const after = changes.flatMap((change) => outlineVersion(change, change.after));
  const matches = matchParts(before, after);
  const kept = new Set(matches.values());
  const added = new Set(after.filter((part) => !kept.has(part)));

  const identify = ({ scope, label }: Part): string => `${scope.path}\n${label}`;
  const successors = groupBy([...added], identify);
  const lost = before.filter((part) => !matches.has(part));
  const losses = lost.map((part) => {
    const successor = successors.get(identify(part))?.shift();
    if (successor) added.delete(successor);
    return describeLoss(part, successor);
  });

  const moves = groupBy(
    [...matches].map(([from, to]) => ({ from, to })),
    ({ from, to }) => locatePart(from) + locatePart(to) + to.scope.header,
  );
  const surroundings = [...moves.values()].flatMap((group): Weakening[] => {
    const [first] = group;
    if (!first) return [];
    const [from, to] = [first.from.scope, first.to.scope];
    const parts = group.map((move) => move.from);
    if (parts.some(({ kind }) => kind === 'test') && !isStillCollected(from, to)) {
      return [
        { path: from.path, kind: 'removed', detail: `moves tests to ${to.path}, where they may not run` },
      ];
    }
    return to.path.endsWith('conftest.py') ? [] : compareSurroundings(from, to, parts, added);
  });

  return [
    ...losses,
    ...surroundings,
    ...findGlobalEffects([...added]),
    ...findConftestEffects([...added], [...kept]),
  ];
}
