import { LIMITS } from '../limits.ts';
import { createTooDeepFinding } from '../validate/bounds.ts';
import { quoteName, type Finding, type FindingCollector, type PathSegments } from '../validate/findings.ts';

/** A value of a file, with the lines on which it and its parts stand. */
export interface SourceNode {
  value: unknown;
  line: number;
  parts?: Map<string | number, SourceNode>;
}

/** Thrown where reading on would be pointless or costly. */
export class UnreadableFile extends Error {
  readonly finding: Finding;

  constructor(finding: Finding, line: number) {
    super(finding.message);
    this.finding = { ...finding, line };
  }
}

/** The levels that `{workflows: {name: {definition}}}` puts around a definition. */
const WRAPPING = 3;

export function checkDepth(at: PathSegments, line: number): void {
  if (at.length >= LIMITS.nesting + WRAPPING) throw new UnreadableFile(createTooDeepFinding(at), line);
}

/** `source` is the value as it was written. A whole number that JavaScript would round is an error. */
export function createScalarNode(
  report: FindingCollector,
  at: PathSegments,
  value: unknown,
  source: string,
  line: number,
): SourceNode {
  const isRounded =
    typeof value === 'number' &&
    Math.abs(value) > Number.MAX_SAFE_INTEGER &&
    /^[-+]?\d+$/.test(source) &&
    String(value) !== source;
  if (isRounded) {
    const message = `The number ${quoteName(source)} is too large to keep exactly: it would become ${value}.`;
    report.add('bad_value', at, message, 'Put it in quotes, so that it is text.', { line });
  }
  return { value, line };
}

export const createListNode = (items: SourceNode[], line: number): SourceNode => ({
  value: items.map(({ value }) => value),
  line,
  parts: new Map(items.entries()),
});

export function createObjectNode(
  report: FindingCollector,
  at: PathSegments,
  entries: [string, SourceNode][],
  line: number,
): SourceNode {
  const parts = new Map<string, SourceNode>();
  for (const [key, part] of entries) {
    const first = parts.get(key);
    if (first) {
      const message = `${quoteName(key)} is written twice in one object, first on line ${first.line}.`;
      const hint = 'Merge the two, or rename one: only one of them could count.';
      report.add('repeated_key', [...at, key], message, hint, { line: part.line });
    } else parts.set(key, part);
  }
  return { value: Object.fromEntries([...parts].map(([key, { value }]) => [key, value])), line, parts };
}

/** The line of a place, or of the nearest thing around it that the file has. */
export function findLineNumber(tree: SourceNode, segments: PathSegments): number {
  let nearest = tree;
  for (const segment of segments) {
    const part = nearest.parts?.get(segment);
    if (!part) break;
    nearest = part;
  }
  return nearest.line;
}
