import type { CallToolResult } from '@modelcontextprotocol/server';
import type { HttpError } from '../errors.ts';

export const jsonResult = (value: unknown): CallToolResult => ({
  content: [{ type: 'text', text: JSON.stringify(value) }],
});

/** Clients recognise a missing run by how the text begins, so that one refusal is not JSON. */
export function refusalResult({ code, message }: HttpError): CallToolResult {
  if (code === 'no_run') return { content: [{ type: 'text', text: message }], isError: true };
  return { ...jsonResult({ error: message, code }), isError: true };
}
