import type { Call, CommandEnvironment } from '@statewright/engine/internal';
import { z } from 'zod';
import type { ToolSpec } from '../model/model.ts';
import type { Launch } from '../sandbox/sandbox.ts';

/** Enough for a screen or two; a small model's whole context is only a few times this. */
export const MAX_OUTPUT_CHARS = 8000;

export interface ToolResult {
  output: string;
  exitCode?: number;
  /** The command's own part of `output`. */
  printed?: string;
  /** The changed lines, each marked with `+`, `-` or a space. */
  diff?: string;
}

/** How a command is run. The file tools need none of it. */
export interface CommandScope {
  env?: CommandEnvironment;
  signal?: AbortSignal;
  /** Takes the place of `env` for a confined command. */
  launch?: Launch;
}

/** A call with its arguments resolved. The engine judges `input`, which is exactly what `run` then does. */
export interface PreparedCall {
  input: Call['input'];
  run(scope: CommandScope): ToolResult | Promise<ToolResult>;
}

export interface LocalTool {
  spec: ToolSpec;
  /** Changes nothing. Throws what to tell the model when the call cannot work. `declared` are the state's own commands. */
  prepare(input: Call['input'], root: string, declared?: string[]): PreparedCall;
}

/** Models send "true" as often as true. */
export const lenientBoolean = z.preprocess(
  (value) => (value === 'true' ? true : value === 'false' ? false : value),
  z.boolean(),
);
export const lenientInteger = z.coerce.number().overwrite(Math.trunc);

/** What models call the arguments, after the tools that they were trained on. */
const ARGUMENT_ALIASES: Record<string, string[]> = {
  file_path: ['path', 'file', 'filename', 'filePath'],
  old_string: ['old', 'old_str', 'old_text', 'oldText', 'oldString'],
  new_string: ['new', 'new_str', 'new_text', 'newText', 'newString', 'content'],
  start_line: ['line', 'line_number'],
  content: ['text', 'contents'],
  command: ['cmd'],
  pattern: ['query', 'regex'],
};

export function defineTool<Shape extends z.ZodRawShape>(
  name: string,
  description: string,
  shape: Shape,
  prepare: (args: z.infer<z.ZodObject<Shape>>, root: string, declared: string[]) => PreparedCall,
): LocalTool {
  const schema = z.object(shape);
  const { properties, required } = z.toJSONSchema(schema);
  return {
    spec: { name, description, parameters: { type: 'object', properties, required } },
    prepare(input, root, declared = []) {
      const given = Object.keys(shape).flatMap((key) => {
        const value = [key, ...(ARGUMENT_ALIASES[key] ?? [])]
          .map((other) => input[other])
          .find((found) => found != null);
        return value === undefined ? [] : [[key, value]];
      });
      const { data, error } = schema.safeParse(Object.fromEntries(given));
      if (data) return prepare(data, root, declared);
      const wrong = error?.issues.map(({ path }) => path.join('.')).join(', ');
      throw new Error(`Missing or wrong: ${wrong}. ${name} takes ${Object.keys(shape).join(', ')}.`);
    },
  };
}

/** As many whole lines as fit the output, and how many that is. */
export function fitLines(lines: string[]): { text: string; shown: number } {
  let size = 0;
  const over = lines.findIndex((line) => (size += line.length + 1) > MAX_OUTPUT_CHARS);
  const shown = over === -1 ? lines.length : Math.max(over, 1);
  return { text: lines.slice(0, shown).join('\n'), shown };
}
