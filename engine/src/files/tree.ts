import { LIMITS } from '../limits.ts';
import { tooDeep } from '../validate/bounds.ts';
import { quote, type Finding, type Report, type Segments } from '../validate/findings.ts';

/** A value of a file, with the lines on which it and its parts stand. */
export interface Tree {
  value: unknown;
  line: number;
  parts?: Map<string | number, Tree>;
}

/** Thrown where reading on would be pointless or costly. */
export class Unreadable extends Error {
  readonly finding: Finding;

  constructor(finding: Finding, line: number) {
    super(finding.message);
    this.finding = { ...finding, line };
  }
}

/** The levels that `{workflows: {name: {definition}}}` puts around a definition. */
const WRAPPING = 3;

export function checkDepth(at: Segments, line: number): void {
  if (at.length >= LIMITS.nesting + WRAPPING) throw new Unreadable(tooDeep(at), line);
}

export const listTree = (items: Tree[], line: number): Tree => ({
  value: items.map(({ value }) => value),
  line,
  parts: new Map(items.entries()),
});

export function objectTree(report: Report, at: Segments, entries: [string, Tree][], line: number): Tree {
  const parts = new Map<string, Tree>();
  for (const [key, part] of entries) {
    const first = parts.get(key);
    if (first) {
      const message = `${quote(key)} is written twice in one object, first on line ${first.line}.`;
      const hint = 'Merge the two, or rename one: only one of them could count.';
      report.add('repeated_key', [...at, key], message, hint, { line: part.line });
    } else parts.set(key, part);
  }
  return { value: Object.fromEntries([...parts].map(([key, { value }]) => [key, value])), line, parts };
}

/** The line of a place, or of the nearest thing around it that the file has. */
export function lineIn(tree: Tree, segments: Segments): number {
  let nearest = tree;
  for (const segment of segments) {
    const part = nearest.parts?.get(segment);
    if (!part) break;
    nearest = part;
  }
  return nearest.line;
}
