// Small local models often write a tool call as text instead of making it. The runner and Pi both recover such calls.
import type { Call } from '@statewright/engine/internal';
import { isObject, parseJson } from './json.ts';

/** Reads one JSON value as a call. Undefined when it is none. */
export type CallParser = (value: unknown) => Call | undefined;

/** Takes a call in any of the shapes that model families write. */
export const parseCall: CallParser = (value) => {
  if (!isObject(value)) return undefined;
  if (isObject(value.function)) return parseCall(value.function);
  const { name, tool = name, ...rest } = value;
  if (typeof tool !== 'string' || tool === '' || Object.keys(rest).length === 0) return undefined;
  const given = rest.arguments ?? rest.parameters ?? rest.args ?? rest.input ?? rest;
  const input = typeof given === 'string' ? parseJson(given) : given;
  return { tool: tool.replace(/^functions\./, ''), input: isObject(input) ? input : {} };
};

/** A string, a trailing comma, or the gap between two objects. */
const REPAIRABLE = /"(?:[^"\\]|\\.)*"?|,(?=\s*[}\]])|(?<=\})\s*(?=\{)/gs;

/** Forgives raw line breaks in strings, trailing commas, and several objects in a row. */
function parseLooseJson(text: string): unknown {
  const repaired = text.replace(REPAIRABLE, (part) => {
    if (part.startsWith('"')) return part.replace(/[\n\r\t]/g, (raw) => JSON.stringify(raw).slice(1, -1));
    return part === ',' ? '' : ',';
  });
  return parseJson(`[${repaired}]`);
}

function listJsonCalls(value: unknown, parse: CallParser): Call[] {
  if (Array.isArray(value)) return value.flatMap((item) => listJsonCalls(item, parse));
  if (isObject(value) && value.tool_calls) return listJsonCalls(value.tool_calls, parse);
  const call = parse(value);
  return call ? [call] : [];
}

/** In tags every value is text, so the parameters that take an object or a list must be known by name. */
const STRUCTURED_PARAMETERS = new Set(['edits', 'data', 'inputs']);

/** Qwen's coder models write `<function=Read><parameter=file_path>a.js</parameter></function>`. */
const listTaggedCalls = (text: string): Call[] =>
  [...text.matchAll(/<function=([^>\s]+)>(.*?)<\/function>/gs)].map(([, tool = '', body = '']) => ({
    tool,
    input: Object.fromEntries(
      [...body.matchAll(/<parameter=([^>\s]+)>\n?(.*?)\n?<\/parameter>/gs)].map(
        ([, name = '', value = '']) => [
          name,
          STRUCTURED_PARAMETERS.has(name) ? (parseJson(value) ?? value) : value,
        ],
      ),
    ),
  }));

/** One line that says that the model is about to act, such as "I will look.", with the call's own block after it. */
const ANNOUNCEMENT = /^(?:I will|I['’]ll|Let me|Let['’]s|Sure|OK|Okay)\b[^\n]*\n+(?=```|<function=)/;
const HEDGE = /\b(?:not|never|no|but|if|would|could|example|show|instead|avoid|skip)\b|n['’]t\b/i;

function dropAnnouncement(text: string): string {
  const [announcement = ''] = ANNOUNCEMENT.exec(text) ?? [];
  return HEDGE.test(announcement) ? text : text.slice(announcement.length);
}

/**
 * The calls that a reply means to make: those in a model's call tags, or a reply that is nothing but calls.
 * A call amid prose is only an example, as in "I will not do this, but it would be {…}", and must not run.
 */
export function findWrittenCalls(reply: string, parse = parseCall): Call[] {
  const text = reply.replace(/^\s*<think>.*?(<\/think>|$)/s, '').trim();
  const tagged = [...text.matchAll(/<tool_call>(.*?)(?:<\/tool_call>|$)/gs)].map(([, inner = '']) => inner);
  const whole = dropAnnouncement(text).replace(/^```\w*|```$|^\[TOOL_CALLS\]/g, '');
  return (tagged.length > 0 ? tagged : [whole]).flatMap((part) =>
    part.trim().startsWith('<function=') ? listTaggedCalls(part) : listJsonCalls(parseLooseJson(part), parse),
  );
}
