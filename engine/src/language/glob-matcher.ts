// Matches a pattern in time proportional to the path's length. A regular expression would backtrack: `*a*a*a*a*b` can
// then take minutes on one file name, and the gateway would answer nobody meanwhile.
//
// The pattern becomes a list of nodes. The path is read once, from its end, and at each character every node works out
// whether the pattern from that node on matches the rest of the path. Reading backwards makes `!(…)` a plain "and not".
import { ANY_NAME, foldCase, type CharacterTest, type Pattern } from './glob-syntax.ts';

/** The numbers are positions in the list of nodes. Node 0 is the end of the pattern. */
type Node =
  | { kind: 'end' }
  | { kind: 'character' | 'star'; accepts: CharacterTest; next: number }
  | { kind: 'any'; of: number[] }
  | { kind: 'except'; wanted: number; unwanted: number };

/** Adds the nodes of a pattern that is followed by the node `next`, and returns the first of them. */
function addNodes(nodes: Node[], pattern: Pattern, next: number): number {
  const add = (node: Node): number => nodes.push(node) - 1;
  switch (pattern.kind) {
    case 'character':
    case 'star':
      return add({ kind: pattern.kind, accepts: pattern.accepts, next });
    case 'sequence':
      return pattern.parts.reduceRight((following, part) => addNodes(nodes, part, following), next);
    case 'choice':
      return add({ kind: 'any', of: pattern.parts.map((part) => addNodes(nodes, part, next)) });
    case 'repeat': {
      const afterRound = [next];
      const first = addNodes(nodes, pattern.pattern, add({ kind: 'any', of: afterRound }));
      afterRound.push(first);
      return first;
    }
    case 'except':
      return add({
        kind: 'except',
        wanted: addNodes(nodes, ANY_NAME, next),
        unwanted: addNodes(nodes, pattern.pattern, next),
      });
  }
}

/** For each node, 1 if it matches `character` and the text after it. An empty character is the end of the path. */
function evaluateNodes(nodes: Node[], character: string, matchesAfter: Uint8Array): Uint8Array {
  const folded = foldCase(character);
  const matches = new Uint8Array(nodes.length);
  const isMatch = (index: number): boolean => matches[index] === 1;
  function evaluate(node: Node, index: number): boolean {
    switch (node.kind) {
      case 'character':
        return matchesAfter[node.next] === 1 && node.accepts(character, folded);
      case 'star':
        return isMatch(node.next) || (matchesAfter[index] === 1 && node.accepts(character, folded));
      case 'any':
        return node.of.some(isMatch);
      case 'except':
        return isMatch(node.wanted) && !isMatch(node.unwanted);
      case 'end':
        return character === '';
    }
  }
  // A node depends on earlier ones, except where a repeat loops back. A second round settles those.
  for (let round = 0; round < 2; round++)
    for (let index = 0; index < nodes.length; index++)
      matches[index] = evaluate(nodes[index] as Node, index) ? 1 : 0;
  return matches;
}

/** The nodes' results at some place in a path, and the results that each character before it is known to lead to. */
interface Column {
  matches: Uint8Array;
  before: Map<string, Column>;
}

/** Roughly how many bytes one matcher may spend on remembering columns. */
const MAX_CACHE_BYTES = 256 * 1024;
const BYTES_PER_ENTRY = 64;

const decoder = new TextDecoder();

export function createMatcher(pattern: Pattern): (path: string) => boolean {
  const nodes: Node[] = [{ kind: 'end' }];
  const first = addNodes(nodes, pattern, 0);
  const end: Column = { matches: evaluateNodes(nodes, '', new Uint8Array(nodes.length)), before: new Map() };
  // Real paths lead to the same few columns again and again, so most characters cost one look-up.
  const columns = new Map<string, Column>();
  let cacheBytes = 0;

  function addColumn(after: Column, character: string): Column {
    if (cacheBytes > MAX_CACHE_BYTES) {
      columns.clear();
      end.before.clear();
      cacheBytes = 0;
    }
    const matches = evaluateNodes(nodes, character, after.matches);
    const key = decoder.decode(matches);
    const column = columns.get(key) ?? { matches, before: new Map<string, Column>() };
    cacheBytes += BYTES_PER_ENTRY + (columns.has(key) ? 0 : 2 * nodes.length);
    columns.set(key, column);
    after.before.set(character, column);
    return column;
  }

  const readCharacter = (after: Column, character: string): Column =>
    after.before.get(character) ?? addColumn(after, character);
  return (path) => [...path].reduceRight(readCharacter, end).matches[first] === 1;
}
