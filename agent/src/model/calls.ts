import { isObject } from '@statewright/client';
import type { Call } from '@statewright/engine/internal';
import { parseJson } from '../json.ts';

/** A call in any of the shapes that model families write. */
export function parseCall(value: unknown): Call | undefined {
  if (!isObject(value)) return undefined;
  if (isObject(value.function)) return parseCall(value.function);
  const { name, tool = name, ...rest } = value;
  if (typeof tool !== 'string' || tool === '')
    return typeof value.event === 'string' ? { tool: 'transition', input: value } : undefined;
  const given = rest.arguments ?? rest.parameters ?? rest.args ?? rest.input ?? rest;
  const input = typeof given === 'string' ? parseJson(given) : given;
  return { tool: tool.replace(/^functions\./, ''), input: isObject(input) ? input : {} };
}

/** The outermost `{…}` of a text, with the line breaks that models leave in strings escaped. */
function objectsIn(text: string): string[] {
  const found: string[] = [];
  let [current, depth, quoted, escaped] = ['', 0, false, false];
  for (const char of text) {
    if (depth === 0 && char !== '{') continue;
    if (!quoted && char === '}') current = current.replace(/,\s*$/, '');
    current += quoted && char < ' ' ? JSON.stringify(char).slice(1, -1) : char;
    if (escaped) escaped = false;
    else if (quoted && char === '\\') escaped = true;
    else if (char === '"') quoted = !quoted;
    else if (!quoted && char === '{') depth++;
    else if (!quoted && char === '}' && --depth === 0) {
      found.push(current);
      current = '';
    }
  }
  return found;
}

/** Qwen's coders write `<function=Read><parameter=file_path>a.js</parameter></function>`. */
const taggedCalls = (text: string): Call[] =>
  [...text.matchAll(/<function=([^>\s]+)>(.*?)<\/function>/gs)].map(([, tool = '', body = '']) => ({
    tool,
    input: Object.fromEntries(
      [...body.matchAll(/<parameter=([^>\s]+)>\n?(.*?)\n?<\/parameter>/gs)].map(([, name, value]) => [
        name,
        value,
      ]),
    ),
  }));

/** Calls that a model wrote as text. JSON that it merely quotes is told apart by `isTool`. */
export function recoverCalls(reply: string, isTool: (name: string) => boolean): Call[] {
  const text = reply.replace(/^\s*<think>.*?(<\/think>|$)/s, '');
  const tagged = taggedCalls(text);
  if (tagged.length > 0) return tagged;
  return objectsIn(text)
    .map(parseJson)
    .flatMap((value) => (isObject(value) && Array.isArray(value.tool_calls) ? value.tool_calls : [value]))
    .flatMap((value) => parseCall(value) ?? [])
    .filter(({ tool }) => isTool(tool));
}
