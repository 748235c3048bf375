import type { Call } from '@statewright/engine/internal';
import type { ChatMessage } from '../model/model.ts';

/** One turn of the conversation: the model's text (`said`) or `call`, and the runner's response (`told`).
 * An exchange with only `told` is a message from the runner, such as the start of a new state. */
export interface Exchange {
  said?: string;
  /** The reasoning that led to the call. Thinking models need it back with the result. */
  thinking?: string;
  call?: Call;
  told: string;
  /** Its output was dropped to make room. */
  trimmed?: true;
}

/** What the runner keeps between model calls. It is saved with a paused run, so its keys must not change. */
export interface RunnerMemory {
  /** Model calls so far, before any pause too. */
  steps: number;
  /** The conversation that states without `reads` share. */
  shared: Exchange[];
  /** The conversation of one visit to a state with `reads`. */
  isolated?: { number: number; exchanges: Exchange[] };
  /** The last visit whose state was announced in the shared conversation. */
  briefed?: number;
  /** A call that waits for approval, and is made again once it has it. */
  held?: Call;
  /** The number of the approval that the runner is waiting for. */
  awaited?: number;
  /** The visit whose `run_command`, or whose move after it, waits for approval. */
  commandAwaited?: number;
  /** A person's decision that the model has not been told yet. */
  news?: string;
}

export const createMemory = (): RunnerMemory => ({ steps: 0, shared: [] });

const OUTPUT_DROPPED_NOTE = '[Output dropped to save room. Call the tool again if you need it.]';
const STEPS_DROPPED_NOTE = '[Earlier steps were dropped to save room.]';
const SHORT_OUTPUT_CHARS = 300;

export const toChatMessages = (exchanges: Exchange[]): ChatMessage[] =>
  exchanges.flatMap(({ said = '', thinking, call, told }): ChatMessage[] => {
    if (call)
      return [
        { role: 'assistant', content: said, thinking, calls: [call] },
        { role: 'tool', tool: call.tool, content: told },
      ];
    const heard: ChatMessage = { role: 'user', content: told };
    return said ? [{ role: 'assistant', content: said, calls: [] }, heard] : [heard];
  });

export const jsonByteLength = (value: unknown): number => Buffer.byteLength(JSON.stringify(value));

/**
 * Makes the exchanges fit in `bytes`: old thinking and output go first, then old steps, and last the end of the newest output.
 * Each cut leaves a mark for the model. Returns what was cut, or undefined if nothing could be.
 */
export function trimExchanges(exchanges: Exchange[], bytes: number): string | undefined {
  const excessBytes = (): number => jsonByteLength(exchanges) - bytes;
  const cuts = new Set<string>();
  const dropThinking = (exchange: Exchange): void => {
    if (!exchange.thinking || excessBytes() <= 0) return;
    delete exchange.thinking;
    cuts.add("the model's thinking");
  };
  exchanges.slice(0, -1).forEach(dropThinking);
  for (const exchange of exchanges.slice(0, -1)) {
    if (excessBytes() <= 0 || !exchange.call || exchange.told.length <= SHORT_OUTPUT_CHARS) continue;
    Object.assign(exchange, { told: OUTPUT_DROPPED_NOTE, trimmed: true });
    cuts.add('older tool output');
  }
  while (excessBytes() > 0 && exchanges.length > (exchanges[0]?.told === STEPS_DROPPED_NOTE ? 2 : 1)) {
    exchanges.splice(0, exchanges[0]?.told === STEPS_DROPPED_NOTE ? 2 : 1, { told: STEPS_DROPPED_NOTE });
    cuts.add('the oldest steps');
  }
  const last = exchanges.at(-1);
  if (last) dropThinking(last);
  if (last && excessBytes() > 0 && last.told.length > 2 * SHORT_OUTPUT_CHARS) {
    const kept = last.told.slice(
      0,
      Math.max(last.told.length - excessBytes() - SHORT_OUTPUT_CHARS, SHORT_OUTPUT_CHARS),
    );
    Object.assign(last, { told: `${kept}\n[Cut here to save room. Ask for less at a time.]`, trimmed: true });
    cuts.add('the end of the latest output');
  }
  return cuts.size > 0 ? [...cuts].join(', ') : undefined;
}
