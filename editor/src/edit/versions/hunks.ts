import { structuredPatch } from 'diff';
import { formatJson, pathStartsWith } from '../../canvas/json.ts';
import { forgetPositions } from '../model/edits.ts';

export interface Hunk {
  /** The keys that enclose all its changes. */
  place: string[];
  /** Each begins with "+", "-" or a space. */
  lines: string[];
}

export const MAX_CHANGED_LINES = 3000;

// Without commas, adding an item does not also change the line before it.
const formatForDiff = (definition: unknown) =>
  definition === undefined ? '' : formatJson(forgetPositions(definition)).replace(/,$/gm, '');

/** The keys that are still open after these lines. */
function listOpenKeys(lines: string[]): string[] {
  const open: (string | undefined)[] = [];
  for (const line of lines) {
    if (/^ *[\]}]$/.test(line)) open.pop();
    else if (/[[{]$/.test(line)) open.push(/^ *"(.*)": .$/.exec(line)?.[1]);
  }
  return open.filter((key) => key !== undefined);
}

/** What differs, layout apart. Undefined past `MOST_CHANGED_LINES`. */
export function diffDefinitions(before: unknown, after: unknown): Hunk[] | undefined {
  const text = formatForDiff(after);
  const options = { context: 4, maxEditLength: MAX_CHANGED_LINES };
  const all = text.split('\n');
  return structuredPatch('', '', formatForDiff(before), text, '', '', options)?.hunks.map(
    ({ newStart, lines }) => {
      const changed = (line: string) => !line.startsWith(' ');
      const placeAt = (index: number) => {
        const kept = lines.slice(0, index).filter((line) => !line.startsWith('-'));
        return listOpenKeys(all.slice(0, newStart - 1 + kept.length));
      };
      const [first, last] = [placeAt(lines.findIndex(changed)), placeAt(lines.findLastIndex(changed))];
      return { place: first.filter((_, depth) => pathStartsWith(last, first.slice(0, depth + 1))), lines };
    },
  );
}
