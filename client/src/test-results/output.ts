import { stripVTControlCharacters } from 'node:util';

/** No summary is this long, and the bound keeps every pattern's work in proportion to the output. */
const MAX_LINE_LENGTH = 500;

/** How pnpm, Bun, Turborepo and concurrently mark the lines of scripts that run side by side. */
const SCRIPT_PREFIX =
  /^(?:([\w@.][\w@./-]*[/\w]|\.) test[\w:-]*(?::(?: |$)|(?=\$ ))|([\w@./-]+):test[\w:-]*:(?: |$)|\[(\d)\] )/;

/** What hosts put where they leave out part of a long output. */
const HOST_CUT =
  /(?:\[|…|\.\.\. ?)\d+ (?:lines|characters|chars|tokens|bytes) (?:truncated|omitted|left out)|\[\.\.\. omitted \d+|^Output too large|^[^\w\n]{0,8}[oO]utput truncated|^\[Showing lines \d+/m;

export const isCutByHost = (output: string): boolean => HOST_CUT.test(output);

/** `go test -json` wraps each piece of its usual output in an event. */
function unwrapGoEvent(line: string): string[] {
  if (!/^\{"(?:Time|ImportPath)":.*"Action":/.test(line)) return [line];
  const [, text] = /"Output":"((?:[^"\\]|\\.)*)/.exec(line) ?? [];
  return text === undefined ? [] : [text.replace(/\\n$/, '').replaceAll('\\t', '\t')];
}

/** The lines as a terminal would show them, without colours and without what a carriage return overwrote. */
export function cleanLines(output: string): string[] {
  return output.split('\n').flatMap((raw) => {
    const line = raw.trimEnd();
    const shown = line.slice(line.lastIndexOf('\r') + 1).slice(0, MAX_LINE_LENGTH * 8);
    return unwrapGoEvent(stripVTControlCharacters(shown).slice(0, MAX_LINE_LENGTH).trimEnd());
  });
}

/** Sorts interleaved lines by the package that printed them. Lines with no prefix are under the empty name. */
export function splitByPackage(lines: string[]): Map<string, string> {
  const outputs = new Map<string, string>();
  for (const line of lines) {
    const match = SCRIPT_PREFIX.exec(line);
    const name = match?.slice(1).join('') ?? '';
    outputs.set(name, `${outputs.get(name) ?? ''}${line.slice(match?.[0].length ?? 0)}\n`);
  }
  return outputs;
}
