import { isObject } from '@statewright/client';
import type { Abortable, Fields, Session, ToolResult } from '../types.ts';
import { refuse } from './results.ts';

export const TRANSITION_TOOL = {
  name: 'statewright_transition',
  description: "Send one of the state's events. The result holds the new state's instructions and rules.",
  inputSchema: {
    type: 'object',
    properties: {
      event: { type: 'string' },
      data: { type: 'object', description: "Merged into the run's context", additionalProperties: true },
    },
    required: ['event'],
  },
};

/** Models send null or "" for data that they mean to leave out, and some send an object as JSON text. */
function readData(data: unknown): unknown {
  try {
    return (typeof data === 'string' ? JSON.parse(data || 'null') : data) ?? undefined;
  } catch {
    return data;
  }
}

export async function callTransition(
  session: Session,
  input: Fields,
  options?: Abortable,
): Promise<ToolResult> {
  const data = readData(input.data);
  if (typeof input.event !== 'string' || !(data === undefined || isObject(data)))
    return refuse(`${TRANSITION_TOOL.name} needs an event as text, and takes data only as an object.`);
  return session.transition(input.event, data, options);
}
