import {
  isAlias,
  isMap,
  isScalar,
  isSeq,
  LineCounter,
  Composer,
  Lexer,
  Parser,
  type CST,
  type ParsedNode,
  type YAMLMap,
} from 'yaml';
import { LIMITS } from '../limits.ts';
import { createTooDeepFinding, createTooLargeFinding } from '../validate/bounds.ts';
import { createFinding, quoteName, type FindingCollector, type PathSegments } from '../validate/findings.ts';
import { truncate } from '../text.ts';
import {
  checkDepth,
  createListNode,
  createObjectNode,
  createScalarNode,
  UnreadableFile,
  type SourceNode,
} from './source-node.ts';
import { isRecord } from '../json.ts';

const QUOTE_IT = 'Put text in quotes if it holds ": " or starts with one of * & ! % @ ` [ {.';
const HINTS: Record<string, string> = {
  TAB_AS_INDENT: 'Indent with spaces.',
  BAD_INDENT: 'Entries of one level must start in the same column.',
};

const createSyntaxError = (message: string, hint: string, line: number): UnreadableFile =>
  new UnreadableFile(createFinding('syntax', [], message, hint), line);

/** Turns YAML nodes into a tree. The library's own conversion gives no lines, and searches anew for each alias. */
class YamlConverter {
  readonly #report: FindingCollector;
  readonly #lines: LineCounter;
  readonly #anchors = new Map<string, { tree: SourceNode; size: number }>();
  /** Of all that was read, with each alias written out. */
  #size = 0;

  constructor(report: FindingCollector, lines: LineCounter) {
    this.#report = report;
    this.#lines = lines;
  }

  tree(node: ParsedNode | null, at: PathSegments): SourceNode {
    if (!node) return { value: null, line: 1 };
    const { line } = this.#lines.linePos(node.range[0]);
    if (isAlias(node)) return { ...this.#resolve(node.source, line), line };
    const before = this.#size++;
    let tree: SourceNode;
    if (isScalar(node)) {
      this.#size += node.source.length;
      tree = createScalarNode(this.#report, at, node.value, node.source, line);
    } else {
      checkDepth(at, line);
      tree = isMap(node)
        ? this.#object(node, at, line)
        : createListNode(
            node.items.map((item, index) => this.tree(item, [...at, index])),
            line,
          );
    }
    if (node.anchor) this.#anchors.set(node.anchor, { tree, size: this.#size - before });
    return tree;
  }

  #resolve(name: string, line: number): SourceNode {
    const anchored = this.#anchors.get(name);
    if (!anchored)
      throw createSyntaxError(
        `${quoteName(`*${name}`)} is an alias with no anchor before it.`,
        QUOTE_IT,
        line,
      );
    this.#size += anchored.size;
    if (this.#size <= LIMITS.fileBytes) return anchored.tree;
    const large = createTooLargeFinding();
    throw new UnreadableFile({ ...large, message: `${large.message} Each alias counts in full.` }, line);
  }

  #object(node: YAMLMap.Parsed, at: PathSegments, line: number): SourceNode {
    const entries: [string, SourceNode][] = [];
    const merged: SourceNode[] = [];
    for (const { key, value } of node.items) {
      // A key is a name even if it looks like a number.
      if (isScalar(key) && typeof key.value === 'number') key.value = key.source;
      const { line } = this.tree(key, at);
      if (!isScalar(key)) throw createSyntaxError('A key must be text.', QUOTE_IT, line);
      // As written, so that the keys `1.0` and `true` stay names.
      const name = key.source;
      const part = { ...this.tree(value, [...at, name]), line };
      if (name !== '<<' || key.type !== 'PLAIN') entries.push([name, part]);
      else for (const source of isSeq(value) ? (part.parts?.values() ?? []) : [part]) merged.push(source);
    }
    const written = new Set(entries.map(([name]) => name));
    for (const source of merged) {
      if (!isRecord(source.value))
        throw createSyntaxError('"<<" can only merge objects.', 'Write "<<: *name".', source.line);
      for (const [name, part] of source.parts ?? []) {
        if (!written.has(String(name))) entries.push([String(name), part]);
        written.add(String(name));
      }
    }
    return createObjectNode(this.#report, at, entries, line);
  }
}

/** The library builds nodes by recursion, and running out of stack there can abort the process. */
function* readTokensWithinDepth(text: string, lines: LineCounter): Generator<CST.Token> {
  const parser = new Parser(lines.addNewLine);
  lines.addNewLine(0);
  for (const lexeme of new Lexer().lex(text)) {
    yield* parser.next(lexeme);
    if (parser.stack.length > 2 * LIMITS.nesting)
      throw new UnreadableFile(createTooDeepFinding([]), lines.linePos(parser.offset).line);
  }
  yield* parser.end();
}

export function readYaml(report: FindingCollector, text: string): SourceNode | undefined {
  const lines = new LineCounter();
  // Its test for repeated keys takes quadratic time, and YAML 1.1 would read `on` as true.
  const composer = new Composer({ uniqueKeys: false, schema: 'core', merge: false, resolveKnownTags: false });
  const [document, second] = composer.compose(readTokensWithinDepth(text, lines));
  if (!document) return undefined;
  const { errors, warnings, contents } = document;
  // An unknown tag is most often a negated glob with no quotes, and would turn into empty text.
  const problem = errors[0] ?? warnings.find(({ code }) => code === 'TAG_RESOLVE_FAILED');
  if (problem) {
    const { line, col } = lines.linePos(problem.pos[0]);
    if (/^ *\u00a0|[:-]\u00a0/.test(text.split('\n', line).at(-1) ?? ''))
      throw createSyntaxError(
        'A no-break space (U+00A0) stands where YAML needs a plain one.',
        'Type the spaces of this line again.',
        line,
      );
    const message = `This is not YAML, in column ${col}: ${truncate(problem.message)}.`;
    throw createSyntaxError(message, HINTS[problem.code] ?? `Check the indentation. ${QUOTE_IT}`, line);
  }
  if (second) {
    const { line } = lines.linePos(second.range[0]);
    throw createSyntaxError(
      'The file holds more than one YAML document.',
      'Put several workflows under "workflows".',
      line,
    );
  }
  return contents ? new YamlConverter(report, lines).tree(contents, []) : undefined;
}
