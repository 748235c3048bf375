import type { Call } from '@statewright/engine/internal';
import type { Message } from '../model/model.ts';

/** One thing that the model said or called, and what it was told in return. With neither, it was only told. */
export interface Exchange {
  said?: string;
  call?: Call;
  told: string;
  /** Its output was dropped to make room. */
  trimmed?: true;
}

/** What the runner keeps between model calls. Plain JSON, kept with a paused run. */
export interface Memory {
  /** Model calls so far, before any pause too. */
  steps: number;
  /** The conversation that states without `reads` share. */
  shared: Exchange[];
  /** The conversation of one stay in a state with `reads`. */
  isolated?: { visit: number; exchanges: Exchange[] };
  /** The stay that the shared conversation was last told of. */
  briefed?: number;
  /** A call that waits for approval, and is made again once it has it. */
  held?: Call;
  /** The number of the approval whose end is awaited. */
  awaited?: number;
  /** A person's decision that the model has yet to hear. */
  news?: string;
}

export const newMemory = (): Memory => ({ steps: 0, shared: [] });

const DROPPED = '[Output dropped to save room. Call the tool again if you need it.]';
const FORGOTTEN = '[Earlier steps were dropped to save room.]';
const SHORT = 300;

export const messagesOf = (exchanges: Exchange[]): Message[] =>
  exchanges.flatMap(({ said = '', call, told }): Message[] => {
    if (call)
      return [
        { role: 'assistant', content: said, calls: [call] },
        { role: 'tool', tool: call.tool, content: told },
      ];
    const heard: Message = { role: 'user', content: told };
    return said ? [{ role: 'assistant', content: said, calls: [] }, heard] : [heard];
  });

export const sizeOf = (value: unknown): number => Buffer.byteLength(JSON.stringify(value));

/**
 * Makes the exchanges fit in `bytes`: old output goes first, then old steps, and last the end of the newest output.
 * Each cut leaves a mark for the model. Says what was cut, or nothing if nothing could be.
 */
export function trim(exchanges: Exchange[], bytes: number): string | undefined {
  const over = (): number => sizeOf(exchanges) - bytes;
  const cuts = new Set<string>();
  for (const exchange of exchanges.slice(0, -1)) {
    if (over() <= 0 || !exchange.call || exchange.told.length <= SHORT) continue;
    Object.assign(exchange, { told: DROPPED, trimmed: true });
    cuts.add('older tool output');
  }
  while (over() > 0 && exchanges.length > (exchanges[0]?.told === FORGOTTEN ? 2 : 1)) {
    exchanges.splice(0, exchanges[0]?.told === FORGOTTEN ? 2 : 1, { told: FORGOTTEN });
    cuts.add('the oldest steps');
  }
  const last = exchanges.at(-1);
  if (last && over() > 0 && last.told.length > 2 * SHORT) {
    const kept = last.told.slice(0, Math.max(last.told.length - over() - SHORT, SHORT));
    Object.assign(last, { told: `${kept}\n[Cut here to save room. Ask for less at a time.]`, trimmed: true });
    cuts.add('the end of the latest output');
  }
  return cuts.size > 0 ? [...cuts].join(', ') : undefined;
}
