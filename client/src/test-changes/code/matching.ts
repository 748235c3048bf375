import { listScopes, type Part } from './outline.ts';

const ASSERTION =
  /^(?:await )?(?:assert\w* |(?:expect|it|test) \(|(?:self \. assert\w+|t \. (?:Run|test|assert \. \w+|\w*[eE]qual|ok|throws)|(?:require|Assert\w*) \. \w+) \()/;

export function groupBy<Item>(items: Item[], getKey: (item: Item) => string): Map<string, Item[]> {
  const groups = new Map<string, Item[]>();
  for (const item of items) {
    const key = getKey(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

/** More table rows, and more assertions after the last statement, cannot make a failing test pass. */
function isKeptIn(before: Part, after: Part): boolean {
  const body = before.steps.join(' ');
  let end = after.steps.length;
  let length = after.steps.join(' ').length;
  while (length > body.length && ASSERTION.test(after.steps[end - 1] ?? '')) {
    length -= (after.steps[--end] ?? '').length + 1;
  }
  const rows = new Set(after.rows);
  return after.steps.slice(0, end).join(' ') === body && before.rows.every((row) => rows.has(row));
}

/** The file and the suites that a part is in. */
export const locatePart = ({ scope }: Part): string =>
  [scope.path, ...listScopes(scope).map(({ name }) => name)].join('\n');

/** Pairs each old part with the new one that still holds all of it: in the same place if there is one, else anywhere. */
export function matchParts(before: Part[], after: Part[]): Map<Part, Part> {
  const matches = new Map<Part, Part>();
  const taken = new Set<Part>();
  for (const locate of [locatePart, ({ scope }: Part) => scope.path, () => '']) {
    const getKey = (part: Part): string => `${locate(part)}\n${part.head}`;
    const candidates = groupBy(
      after.filter((part) => !taken.has(part)),
      getKey,
    );
    for (const part of before.filter((old) => !matches.has(old))) {
      const group = candidates.get(getKey(part)) ?? [];
      const index = group.findIndex((candidate) => isKeptIn(part, candidate));
      for (const match of index < 0 ? [] : group.splice(index, 1)) {
        matches.set(part, match);
        taken.add(match);
      }
    }
  }
  return matches;
}
