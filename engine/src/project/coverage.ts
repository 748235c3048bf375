// Which packages of a project a change touches, and which suites check them.
import type { CheckedPackage, ProjectCheck, Suite } from './checks.ts';

const PROSE =
  /\.(?:md|markdown|rst|adoc)$|(?:^|\/)(?:LICEN[CS]E|AUTHORS|CHANGELOG|CHANGES|NOTICE)(?:\.txt)?$/;

const holdsFile = ({ folder }: CheckedPackage, path: string): boolean =>
  folder === '.' || path.startsWith(`${folder}/`);

const isInLanguage = ({ extensions }: CheckedPackage, path: string): boolean =>
  extensions?.some((extension) => path.endsWith(`.${extension}`)) ?? true;

function keepInnermost(packages: CheckedPackage[]): CheckedPackage[] {
  const depth = ({ folder }: CheckedPackage): number => (folder === '.' ? 0 : folder.length);
  const deepest = Math.max(...packages.map(depth));
  return packages.filter((one) => depth(one) === deepest);
}

/**
 * A file belongs to the innermost package of its language. Linters read nothing else, but tests can depend on any
 * file: on the data in their own package, and on shared files that are in no package.
 */
function findOwners(check: string, packages: CheckedPackage[], path: string): CheckedPackage[] {
  const around = packages.filter((one) => holdsFile(one, path));
  const owners = keepInnermost(around.filter((one) => isInLanguage(one, path)));
  if (owners.length > 0 || check !== 'tests') return owners;
  return around.length > 0 ? keepInnermost(around) : packages;
}

/** The packages that a whole run of the check covers, by their index. */
export function listAllPackages({ packages }: ProjectCheck): number[] {
  const tested = packages.flatMap(({ untested }, index) => (untested ? [] : index));
  return tested.length > 0 ? tested : packages.map((_, index) => index);
}

/**
 * The packages that must pass after these files changed, by their index. `passed` are those that already have.
 * It is empty when the check concerns none of the files.
 */
export function listChangedPackages(check: ProjectCheck, changed: string[], passed: number[] = []): number[] {
  const { name, packages } = check;
  const candidates = packages.filter(({ untested }, index) => !untested || passed.includes(index));
  const code = changed.filter((path) => !PROSE.test(path));
  const owners = new Set(code.flatMap((path) => findOwners(name, candidates, path)));
  return packages.flatMap((one, index) => (one.always || owners.has(one) ? index : []));
}

/** The fewest suites that cover these packages. Of two that would do, the narrower is taken. */
export function selectSuites({ suites }: ProjectCheck, packages: number[]): Suite[] {
  const left = new Set(packages);
  const countLeft = ({ covers }: Suite): number => covers.filter((index) => left.has(index)).length;
  const selected: Suite[] = [];
  for (;;) {
    const [best] = suites.toSorted(
      (a, b) => countLeft(b) - countLeft(a) || a.covers.length - b.covers.length,
    );
    if (!best || countLeft(best) === 0) return suites.filter((suite) => selected.includes(suite));
    selected.push(best);
    for (const index of best.covers) left.delete(index);
  }
}
