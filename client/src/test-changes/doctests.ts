import type { Weakening } from '@statewright/engine/tree-facts';
import type { FileChange } from './file-change.ts';

/** Each `>>>` line with its continuation and expected output. */
const PYTHON_EXAMPLE = /^[ \t]*>>> .*(?:\n(?![ \t]*(?:>>>|"""|'''|$)).*)*/gm;

function listRustExamples(source: string): string[] {
  const docs = [...source.matchAll(/^[ \t]*\/\/[/!](.*)/gm)].map(([, line]) => line).join('\n');
  const fenced = docs.split('```').filter((_, index) => index % 2 === 1);
  return fenced.filter((example) => /^(?:rust|should_panic|compile_fail|edition\d+|,)*\n/.test(example));
}

function listExamples(path: string, source = ''): string[] {
  if (path.endsWith('.py')) return source.match(PYTHON_EXAMPLE) ?? [];
  return path.endsWith('.rs')
    ? listRustExamples(source).map((example) => example.replace(/^rust\n|\/\/ .*/g, ''))
    : [];
}

const removeSpaces = (example: string): string => example.replace(/\s+/g, '');

/** Finds the examples in documentation comments that are no longer anywhere as they were. */
export function compareDoctests(changes: FileChange[]): Weakening[] {
  const kept = new Set(changes.flatMap(({ path, after }) => listExamples(path, after)).map(removeSpaces));
  return changes.flatMap(({ path, before, after }): Weakening[] => {
    const examples = listExamples(path, before);
    if (examples.every((example) => kept.has(removeSpaces(example)))) return [];
    return listExamples(path, after).length < examples.length
      ? [{ path, kind: 'removed', detail: 'removes or skips a doctest' }]
      : [{ path, kind: 'changed', detail: 'changes a doctest' }];
  });
}
