import { getNodeValue, parseTree, printParseErrorCode, type Node, type ParseError } from 'jsonc-parser';
import { stripBom, type JsonObject } from './json.ts';

function findRepeatedKey(node: Node): Node | undefined {
  const seen = new Set<unknown>();
  for (const child of node.children ?? []) {
    const key = child.type === 'property' ? child.children?.[0] : undefined;
    if (key && seen.has(key.value)) return key;
    seen.add(key?.value);
    const deeper = findRepeatedKey(child);
    if (deeper) return deeper;
  }
  return undefined;
}

/** Reads a settings file as people save it: a BOM, comments and trailing commas are fine, and so is nothing at all. */
export function parseSettings(saved: string, file: string): JsonObject {
  const text = stripBom(saved);
  if (text.includes('\0')) throw new Error(`${file} is not UTF-8 text. Save it as UTF-8.`);
  const fault = (offset: number, what: string): Error =>
    new Error(`${file}, line ${text.slice(0, offset).split('\n').length}: ${what}.`);
  const errors: ParseError[] = [];
  const tree = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  if (errors[0]) {
    const words = printParseErrorCode(errors[0].error).replace(/\B[A-Z]/g, ' $&');
    throw fault(errors[0].offset, `not valid JSON (${words.toLowerCase()})`);
  }
  if (!tree) return {};
  if (tree.type !== 'object') throw fault(tree.offset, 'expected an object in { }');
  const repeated = findRepeatedKey(tree);
  if (repeated) throw fault(repeated.offset, `${JSON.stringify(repeated.value)} is given twice`);
  return getNodeValue(tree) as JsonObject;
}
