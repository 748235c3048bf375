import { getEdgeTarget, type Exit } from '../../canvas/exits.ts';
import { type JsonPath, listEntries, listKeys, getAtPath, setAtPath, isSameJson } from '../../canvas/json.ts';
import { listAllExits, listStatePaths, listGuardPaths } from '../model/references.ts';
import { listFacts, measureSimilarity, pairBest } from './similarity.ts';

// A saved version does not say what was renamed, so that is inferred: an entry is matched to the one that has
// the most of its content, its references and its place in the order.

const SCORE = { sameName: 0.75, sharedAnchor: 0.4, samePlace: 0.25, enough: 0.65 };

interface EntryTraits {
  name: string;
  place: number;
  facts: string[];
  /** Ties to the rest of the definition that a rename keeps, such as the places that refer to the entry. */
  anchors: string[];
}

export function findAnchors(definition: unknown, path: JsonPath): (name: string) => string[] {
  const referringTo = (paths: JsonPath[], prefix = '') => {
    const references = paths.map((at) => ({
      at: at.filter((key) => key !== 'target').join('/'),
      value: getAtPath(definition, ...at),
    }));
    return (name: string) => references.filter(({ value }) => value === prefix + name).map(({ at }) => at);
  };
  if (path[2] === 'on')
    return (name) =>
      [getAtPath(definition, ...path, name)].flat().flatMap((edge) => getEdgeTarget(edge) ?? []);
  if (path.length > 1) return () => [];
  if (path[0] === 'states') return referringTo(listStatePaths(definition));
  if (path[0] === 'guards') return referringTo(listGuardPaths(definition));
  if (path[0] === 'checks')
    return referringTo(
      listGuardPaths(definition).map((at) => [...at, 'field']),
      'observed.',
    );
  return () => [];
}

/** An event and its target count apart, and so do a state's ways in, since any of them may be renamed too. */
function listStateFacts(state: unknown, name: string, exits: Exit[]): string[] {
  return [
    ...listFacts(setAtPath(state, ['on'], undefined)),
    ...exits.flatMap(({ state: from, event, edge }) => [
      ...(from === name ? [`sends ${event}`, `leads to ${getEdgeTarget(edge)}`] : []),
      ...(getEdgeTarget(edge) === name ? [`entered by ${event}`, `entered from ${from}`] : []),
    ]),
  ];
}

function describeEntries(definition: unknown, path: JsonPath, skipped: Set<string>): EntryTraits[] {
  const getAnchors = findAnchors(definition, path);
  const exits = isStatesPath(path) ? listAllExits(definition) : undefined;
  return listEntries(getAtPath(definition, ...path)).flatMap(([name, value], place) =>
    skipped.has(name)
      ? []
      : {
          name,
          place,
          facts: exits ? listStateFacts(value, name, exits) : listFacts(value),
          anchors: getAnchors(name),
        },
  );
}

export const isStatesPath = (path: JsonPath): boolean => path.length === 1 && path[0] === 'states';

export const isSameContent = (a: unknown, b: unknown): boolean => isSameJson(listFacts(a), listFacts(b));

/** For each entry of the object at `path` in `before`, its name in `after`. Deleted entries are left out. */
export function matchNames(before: unknown, after: unknown, path: JsonPath): Map<string, string> {
  const [old, current] = [getAtPath(before, ...path), getAtPath(after, ...path)];
  const kept = listKeys(old).filter((name) => getAtPath(current, name) !== undefined);
  const keepAll = (names: string[]) => names.map((name) => [name, name] as const);
  // A rename keeps an entry's place, so two entries that have swapped names show in the order.
  if (isSameJson(listKeys(old), listKeys(current))) return new Map(keepAll(kept));

  const unchanged = new Set(
    kept.filter((name) => isSameContent(getAtPath(old, name), getAtPath(current, name))),
  );
  const targets = describeEntries(after, path, unchanged);
  const candidates = describeEntries(before, path, unchanged).flatMap((from) =>
    targets.map((to) => ({
      from: from.name,
      to: to.name,
      score:
        measureSimilarity(from.facts, to.facts) +
        (from.name === to.name ? SCORE.sameName : 0) +
        (from.anchors.some((anchor) => to.anchors.includes(anchor)) ? SCORE.sharedAnchor : 0) +
        (from.place === to.place ? SCORE.samePlace : 0),
    })),
  );
  return new Map([
    ...keepAll([...unchanged]),
    ...pairBest(candidates.filter(({ score }) => score >= SCORE.enough)),
  ]);
}
