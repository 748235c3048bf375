// Just enough syntax to tell a change of code from a change of layout, in any of the languages that tests are written in.

/** What stands between a pair of brackets. `:` opens an indented block. */
export interface Group {
  open: '(' | '[' | '{' | ':';
  nodes: SyntaxNode[];
}
export type SyntaxNode = string | Group;

export interface Grammar {
  /** A pattern for a comment. */
  comment: string;
  /** A pattern for a string, or for anything else in which brackets mean nothing. */
  literal: string;
  /** What ends a statement, and whether indentation makes blocks. */
  layout: 'indentation' | 'lines' | 'semicolons';
}

const MAX_DEPTH = 200;
const CLOSERS = { '(': ')', '[': ']', '{': '}', ':': 'end' };
const GOES_ON_AFTER = /^(?:[-+*/%&|^<=,.?]|=>|->|[=!<>:]=)$/;
const GOES_ON_WITH = /^(?:[.?:,&|+=]|=>|==|else|elif|elsif|catch|except|rescue|finally|ensure|throws|where)$/;
const STARTS_EXPRESSION = /^(?:[=,]|=>|==|return|assert|import|in|with|if)$/;

export const isGroup = <Open extends Group['open']>(
  node: SyntaxNode | undefined,
  open?: Open,
): node is Group & { open: Open } => typeof node === 'object' && (open === undefined || node.open === open);

export const isString = (node: SyntaxNode | undefined): node is string =>
  typeof node === 'string' && /^["`]/.test(node);

const matches = (pattern: RegExp, node: SyntaxNode | undefined): boolean =>
  typeof node === 'string' && pattern.test(node);

/** Formatters swap one kind of quote for the other. */
function normalizeQuotes(literal: string): string {
  const [, prefix, , text] = /^([a-z]{0,2})('''|"""|'|")(.*)\2$/is.exec(literal) ?? [];
  return text === undefined ? literal : `"${text.replace(/\\(["'])/g, '$1')}"${prefix?.toLowerCase()}`;
}

/** Returns the tokens of the source, nested by brackets and indentation. Unbalanced brackets do not throw. */
export function parseSource(source: string, { comment, literal, layout }: Grammar): SyntaxNode[] {
  const tokens = new RegExp(
    String.raw`(?<skipped>${comment}|\\\n)|(?<quoted>${literal})|\n(?<indent>[ \t]*)|[\p{L}\d_$]+|=>|->|::|[=!<>:]=|\S`,
    'gu',
  );
  const root: Group = { open: ':', nodes: [] };
  const parents: { group: Group; indent: number }[] = [];
  let current = { group: root, indent: 0 };
  let lineIndent: number | undefined;
  const open = (bracket: Group['open'], indent: number): void => {
    const group: Group = { open: bracket, nodes: [] };
    current.group.nodes.push(group);
    parents.push(current);
    current = { group, indent };
  };
  const close = (): void => {
    current = parents.pop() ?? current;
  };
  const startLine = (indent: number, token: string): void => {
    const isContinued = token === '.' || current.group.nodes.at(-1) === ',';
    if (layout === 'indentation' && current.group.open === ':' && !isContinued) {
      if (indent > current.indent && parents.length < MAX_DEPTH) return open(':', indent);
      while (indent < current.indent) close();
    }
    current.group.nodes.push('\n');
  };

  for (const { 0: token, groups } of source.matchAll(tokens)) {
    const { skipped, quoted, indent } = groups ?? {};
    if (skipped !== undefined) continue;
    if (indent !== undefined) {
      lineIndent = indent.length;
      continue;
    }
    if (lineIndent !== undefined) startLine(lineIndent, token);
    lineIndent = undefined;
    if (quoted !== undefined) current.group.nodes.push(normalizeQuotes(quoted));
    else if ((token === '(' || token === '[' || token === '{') && parents.length < MAX_DEPTH) open(token, 0);
    else if (current.group.open !== ':' && token === CLOSERS[current.group.open]) close();
    else if (layout !== 'indentation' || token !== 'end' || current.group.nodes.at(-1) !== '\n') {
      current.group.nodes.push(token);
    }
  }
  return root.nodes;
}

/** Splits a block into its statements. A decorator or attribute belongs to the statement that it stands on. */
export function splitStatements(nodes: SyntaxNode[], { layout }: Grammar): SyntaxNode[][] {
  const statements: SyntaxNode[][] = [];
  let statement: SyntaxNode[] = [];
  let lineStart = 0;
  const endsAtLineBreak = (next: SyntaxNode | undefined): boolean => {
    const last = statement.at(-1);
    if (matches(GOES_ON_WITH, next) || isGroup(next, '{')) return false;
    if (isGroup(last, '{') || isGroup(last, ':')) return true;
    if (layout === 'semicolons') return statement[0] === '#' && statement[1] === '!';
    const isDecorator = statement[lineStart] === '@' && !statement.includes('=', lineStart);
    const isWildcardImport = last === '*' && statement.includes('import');
    return isWildcardImport || !(isDecorator || matches(GOES_ON_AFTER, last));
  };
  nodes.forEach((node, index) => {
    if (node === ';' || (node === '\n' && endsAtLineBreak(nodes[index + 1]))) {
      statements.push(statement);
      statement = [];
    }
    if (node === ';' || node === '\n') lineStart = statement.length;
    else statement.push(node);
  });
  return [...statements, statement].filter((found) => found.length > 0);
}

export function splitAtCommas(nodes: SyntaxNode[]): SyntaxNode[][] {
  const items: SyntaxNode[][] = [[]];
  for (const node of nodes) {
    if (node === ',') items.push([]);
    else if (node !== '\n') items.at(-1)?.push(node);
  }
  return items.filter((item) => item.length > 0);
}

/** Parentheses that a formatter puts around a whole expression, or around the one parameter of an arrow function. */
function isRedundant(group: Group, previous: SyntaxNode | undefined, next: SyntaxNode | undefined): boolean {
  if (group.open === '(' && next === '=>') return splitAtCommas(group.nodes).length === 1;
  if (group.open !== '(' || group.nodes.length === 0 || group.nodes.includes(',')) return false;
  const endsExpression = next === undefined || matches(/^[\n;,:]$/, next);
  return endsExpression && (previous === undefined || matches(STARTS_EXPRESSION, previous));
}

/** The code with one space between tokens, and without what formatters change. `omitted` groups are left empty. */
export function renderNodes(nodes: SyntaxNode[], omitted?: ReadonlySet<Group>): string {
  const parts: string[] = [];
  let previous: SyntaxNode | undefined;
  nodes.forEach((node, index) => {
    if (node === '\n' || node === ';') return;
    if (typeof node === 'string') parts.push(node);
    else {
      const inside = omitted?.has(node) ? '' : renderNodes(node.nodes, omitted);
      const bare = isRedundant(node, previous, nodes[index + 1]);
      parts.push(bare ? inside : [node.open, inside, CLOSERS[node.open]].filter(Boolean).join(' '));
    }
    previous = node;
  });
  if (parts.at(-1) === ',') parts.pop();
  return parts.join(' ');
}

/** The outermost level of a statement, as in `it . skip ()` or `def test_add () : {}`. Strings show as `""`. */
export function renderShape(nodes: SyntaxNode[]): string {
  const describeNode = (node: SyntaxNode): string => {
    if (isGroup(node)) return node.open === ':' ? '{}' : node.open + CLOSERS[node.open];
    return isString(node) ? '""' : node;
  };
  return nodes.map(describeNode).join(' ');
}

/** The block that a definition ends with, or that of the callback in a call such as `it('adds', () => {…})`. */
export function findBody(nodes: SyntaxNode[]): Group | undefined {
  const last = nodes.findLast((node) => isGroup(node));
  if (!isGroup(last, '(')) return isGroup(last, '{') || isGroup(last, ':') ? last : undefined;
  return last.nodes.findLast(
    (node, index): node is Group =>
      isGroup(node, '{') && (last.nodes[index - 1] === '=>' || isGroup(last.nodes[index - 1], '(')),
  );
}
