import { errorMessage, isObject } from '@statewright/client';
import { inspect } from 'node:util';
import type { CallReport, ToolResult } from '../types.ts';

export const joinLines = (...lines: (string | null | undefined)[]): string =>
  lines.filter(Boolean).join('\n');

export const refuse = (text: string): ToolResult => ({ status: 'refused', text, notes: [] });

export function formatOutput(output: unknown): string {
  if (output === undefined || typeof output === 'string') return output ?? '';
  try {
    return JSON.stringify(output) ?? '';
  } catch {
    // It has a cycle or a BigInt.
    return inspect(output);
  }
}

/** The fields under which Node's child processes, execa and the common shell tools give an exit code. */
const EXIT_CODE_FIELDS = ['exitCode', 'exit_code', 'status', 'code'];

const isPrinted = (value: unknown): boolean => typeof value === 'string' || Buffer.isBuffer(value);

function readCommandEnding(value: unknown): Pick<CallReport, 'exitCode' | 'output'> {
  if (!isObject(value) || isPrinted(value)) return { output: String(value ?? '') };
  const streams = [value.stdout, value.stderr].filter(isPrinted);
  return {
    exitCode: EXIT_CODE_FIELDS.map((field) => value[field]).find(Number.isSafeInteger) as number | undefined,
    output: joinLines(...(streams.length > 0 ? streams : [value.output].filter(isPrinted)).map(String)),
  };
}

/** What a tool's return value says for the run's record, and for the model. */
export function readReturned(
  value: unknown,
  isShell: boolean,
): { report: Omit<CallReport, 'id'>; text: string } {
  if (!isShell) {
    const text = formatOutput(value);
    return { report: { status: 'done', output: text }, text: text || 'Done.' };
  }
  const { exitCode, output } = readCommandEnding(value);
  const text = joinLines(
    output,
    exitCode || (exitCode === 0 && !output) ? `Exit code ${exitCode}` : undefined,
  );
  return { report: { status: 'done', exitCode, output }, text: text || formatOutput(value) };
}

/** The same for what it threw. A command may have done half of its work by then, so it still counts. */
export function readThrown(error: unknown, isShell: boolean): ReturnType<typeof readReturned> {
  const text = errorMessage(error);
  if (!isShell) return { report: { status: 'failed', output: text }, text };
  // Without the code of a failure, the output is left out: its summary alone could pass a check.
  return readCommandEnding(error).exitCode ? readReturned(error, true) : { report: { status: 'done' }, text };
}
