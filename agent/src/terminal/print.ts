import type { AgentEvent } from '../events.ts';
import { formatEvent } from '../format-event.ts';

export function printEventLines(event: AgentEvent): void {
  for (const { text } of formatEvent(event)) console.log(text);
}

export const printEventJson = (event: AgentEvent): void => console.log(JSON.stringify(event));
