import type { ImportedName } from './imports.ts';
import type { Language } from './languages.ts';
import {
  findBody,
  isGroup,
  isString,
  parseSource,
  renderNodes,
  renderShape,
  splitAtCommas,
  splitStatements,
  type Group,
  type SyntaxNode,
} from './syntax.ts';
import { findTables } from './tables.ts';

/** A file, or a class or `describe` in it. */
export interface Scope {
  path: string;
  language: Language;
  parent?: Scope;
  name: string;
  /** What opens it, with its name as `_`. */
  header: string;
  imports: ImportedName[];
  parts: Part[];
}

/** One statement of a scope. `set-up` is whatever runs around the tests without their calling it. */
export interface Part {
  scope: Scope;
  kind: 'test' | 'definition' | 'set-up' | 'suite';
  /** The title of a test, or the name that is defined. */
  label: string;
  /** The names that it defines. */
  names: string[];
  /** Its code without the body and without table rows. */
  head: string;
  /** The statements of its body, without table rows. */
  steps: string[];
  rows: string[];
  /** All of its code. */
  text: string;
}

const LOOP = /^for |\. (?:forEach|each|each_with_index) /;
const TEST_CALL = /(?:^| )(?:it|test|describe) (?:\( )?["`\w]/;
const ROW_ATTRIBUTE = /(?:# )?\[ (?:InlineData|TestCase|DataRow|case|test_case) \(.*?\) \] /g;

function findTitle(nodes: SyntaxNode[]): string | undefined {
  const call = nodes.findLast((node) => isGroup(node, '('));
  const title = nodes.find(isString) ?? call?.nodes.find((node) => node !== '\n');
  return isString(title) ? title : undefined;
}

/** Such as `jest.mock`. A label is logged, so it holds names and no other code. */
function nameStatement(shape: string): string {
  const name = /[\w$]+(?: \. [\w$]+)*/.exec(shape)?.[0].replaceAll(' ', '');
  return name ? `\`${name.slice(0, 80)}\`` : 'a statement';
}

function findDefinedNames(nodes: SyntaxNode[], shape: string, language: Language): string[] {
  const name = language.definition.exec(shape)?.slice(1).join('');
  if (name === undefined) return [];
  if (!/^(?:\(\)|\{\}|\[\]|let|subject)$/.test(name)) return [name];
  // The names are in brackets, as in `const { a, b } = c` and `let(:a)`.
  const list = renderNodes(nodes.find((node) => isGroup(node))?.nodes ?? []);
  return list.replace(/"[^"]*"/g, '').match(/[\w$]+/g) ?? [];
}

function classifyPart(
  shape: string,
  head: string,
  text: string,
  names: string[],
  language: Language,
): Part['kind'] {
  if (language.test.test(head) || (LOOP.test(shape) && TEST_CALL.test(text))) return 'test';
  const isPatch = /^\w+ = .*(?: importorskip \(| setattr \(|\. start \( \)$)/s.test(head);
  if (isPatch || language.setUp.test(head)) return 'set-up';
  return names.length > 0 || language.harmless?.test(text) ? 'definition' : 'set-up';
}

/** Lists the parts of a test file, those in its suites too. */
export function outlineFile(
  path: string,
  source: string,
  language: Language,
  tableNames: Set<string>,
): Part[] {
  const parts: Part[] = [];

  function addStatement(nodes: SyntaxNode[], scope: Scope): void {
    const text = renderNodes(nodes);
    const imported = language.readImport(text);
    scope.imports.push(...(imported ?? []).filter(({ name }) => name !== ''));
    if (imported?.every(({ name }) => name !== '') || language.ignored?.test(text)) return;

    const shape = renderShape(nodes);
    const tables = findTables(nodes, tableNames);
    const omitted = new Set<Group>(tables);
    const block = findBody(nodes);
    const body = block && !omitted.has(block) ? block : undefined;
    const withRows = renderNodes(nodes, new Set(body ? [...tables, body] : tables));
    const head = withRows.replace(ROW_ATTRIBUTE, '');
    const isSuite = body !== undefined && language.suite.test(shape);
    const suiteName = /\b(?:class|mod|module|namespace) (\w+)/.exec(shape)?.[1];
    const names = isSuite ? [suiteName ?? []].flat() : findDefinedNames(nodes, shape, language);
    const kind = isSuite ? 'suite' : classifyPart(shape, withRows, text, names, language);
    const title = names[0] ?? (kind === 'test' || isSuite ? findTitle(nodes) : undefined);
    const statements = body ? splitStatements(body.nodes, language) : [];
    const part: Part = {
      scope,
      kind,
      label: title ?? nameStatement(shape),
      names,
      head,
      steps: statements.map((statement) => renderNodes(statement, omitted)),
      rows: [
        ...tables.flatMap((table, index) =>
          splitAtCommas(table.nodes).map((row) => `${index} ${renderNodes(row)}`),
        ),
        ...(withRows.match(ROW_ATTRIBUTE) ?? []),
      ],
      text,
    };
    scope.parts.push(part);
    if (!isSuite) return void parts.push(part);

    // pytest collects only the classes whose name starts with Test.
    const placeholder = title?.startsWith('Test') ? 'Test_' : '_';
    const header = title ? ` ${head} `.replace(` ${title} `, ` ${placeholder} `).trim() : head;
    const inner: Scope = { path, language, parent: scope, name: part.label, header, imports: [], parts: [] };
    for (const statement of statements) addStatement(statement, inner);
  }

  const file: Scope = { path, language, name: '', header: '', imports: [], parts: [] };
  for (const statement of splitStatements(parseSource(source, language), language))
    addStatement(statement, file);
  return parts;
}

/** The scope and all that are around it, from the inside out. */
export const listScopes = (scope: Scope): Scope[] => [
  scope,
  ...(scope.parent ? listScopes(scope.parent) : []),
];
