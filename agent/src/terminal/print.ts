import type { AgentEvent } from '../events.ts';
import { linesOf } from '../lines.ts';

export function printLines(event: AgentEvent): void {
  for (const { text } of linesOf(event)) console.log(text);
}

export const printJson = (event: AgentEvent): void => console.log(JSON.stringify(event));
