import { isGroup, renderShape, splitAtCommas, type Group, type SyntaxNode } from './syntax.ts';

/** A list with such a name holds answers or exceptions, even if a test loops over it. */
const NOT_CASES = /expect|want|skip|ignor|known|xfail|allow|exclu|golden/i;
const LOOPED_OVER =
  /\bfor\b[^\n]{1,80}?(?:\b(?:in|of|range)|:) +(?:Object\.entries\(|enumerate\(|&)?(\w+)|(\w+)\.(?:forEach|each)\b|\beach\((\w+)|\bparametrize\(\s*(?:"[^"\n]*"|'[^'\n]*'|[([][^)\]]{0,200}[)\]]),\s*(\w+)/g;
/** Go names a literal's type before it, as in `[]struct{…}` and `map[string]int`. */
const LITERAL_TYPE = / (?:map )?\[\](?: \w+| \{\}| \*| \.| \[\])+$/;
const TAKES_ROWS = /^(?:parametrize|each|for|expand|ValueSource|CsvSource)$/;

/** The names of the lists that the source takes test cases from. */
export function findTableNames(source: string): Set<string> {
  const names = [...source.matchAll(new RegExp(String.raw`(?<!\w)(?:${LOOPED_OVER.source})`, 'g'))];
  return new Set(names.map((match) => match.slice(1).join('')).filter((name) => !NOT_CASES.test(name)));
}

/** `line` is what stands before the list on its line, and `rest` the two nodes after it. */
function isTable(list: Group, line: SyntaxNode[], rest: SyntaxNode[], names: Set<string>): boolean {
  const before = renderShape(line);
  if (list.open === '{' && /^\w+$/.test(before) && rest[0] === '.') {
    // As in Go's `cases{{…}, {…}}.run(t)`.
    return splitAtCommas(list.nodes).every(([first]) => isGroup(first, '{'));
  }
  if (rest[0] === '.') return rest[1] === 'forEach' || rest[1] === 'each';
  if (list.open === '{' && !LITERAL_TYPE.test(before) && !before.endsWith('=')) return false;
  const lead = before.replace(list.open === '{' ? LITERAL_TYPE : / (?:vec !|&)$/, '');
  if (/(?:^| )(?:in|of|range)$/.test(lead)) return /^(?:for|const|let) /.test(lead);
  const [, name = ''] = /^(?:\w+ )?(\w+) (?:: [^=]+ )?:?=$/.exec(lead) ?? [];
  return names.has(name);
}

/** Finds the lists whose items are test cases, so that one more item is one more test and changes no other. */
export function findTables(nodes: SyntaxNode[], names: Set<string>): Group[] {
  let lineStart = 0;
  return nodes.flatMap((node, index) => {
    if (node === '\n' || node === ';') lineStart = index + 1;
    if (!isGroup(node)) return [];
    const previous = nodes[index - 1];
    if (node.open === '(' && typeof previous === 'string' && TAKES_ROWS.test(previous)) {
      const lists = node.nodes.filter((inner) => isGroup(inner));
      if (previous !== 'for' || nodes[index - 2] === '.') return lists;
    }
    const line = nodes.slice(Math.max(lineStart, index - 30), index);
    const isList = node.open !== ':' && isTable(node, line, nodes.slice(index + 1, index + 3), names);
    return isList ? [node] : findTables(node.nodes, names);
  });
}
