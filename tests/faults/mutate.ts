import fc from 'fast-check';

const AWKWARD = [
  null,
  true,
  0,
  -1,
  1e308,
  0.5,
  '',
  ' ',
  '\0',
  '\ud800',
  '%',
  "' || 1=1",
  '../..',
  '__proto__',
  'constructor',
  'x'.repeat(6000),
  [],
  {},
  [[]],
  [null],
];
const deep = JSON.parse('['.repeat(200) + ']'.repeat(200));
const junk = fc.oneof(
  { weight: 4, arbitrary: fc.constantFrom(...AWKWARD, deep, undefined) },
  fc.jsonValue({ maxDepth: 2 }),
  fc.string({ unit: 'binary' }),
);

const pathsOf = (value) => [
  [],
  ...(typeof value === 'object' && value !== null
    ? Object.entries(value).flatMap(([key, inner]) => pathsOf(inner).map((path) => [key, ...path]))
    : []),
];

function replaced(value, [key, ...rest], replacement) {
  if (key === undefined) return replacement;
  return Object.assign(structuredClone(value), { [key]: replaced(value[key], rest, replacement) });
}

/** Seeded copies of a good value, each with one part swapped for junk, so that most get past the first check. */
export const mutants = (good, seed, count) =>
  fc
    .sample(fc.noBias(fc.tuple(fc.constantFrom(...pathsOf(good)), junk)), { seed, numRuns: count })
    .map(([path, replacement]) => replaced(good, path, replacement));
