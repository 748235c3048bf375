import type { Call, FieldDefinition, Snapshot } from '@statewright/engine';
import type { Reply, Request } from './model.ts';

/** A stand-in model for trying a flow at no cost. It calls no tool and solves nothing. */
export const ECHO = 'echo';

function sample(name: string, { type, enum: choices }: FieldDefinition, attempt: number): unknown {
  if (choices) return choices[attempt % choices.length];
  const text = `(echo) ${name}`;
  const samples = {
    string: text,
    file: `echo-${name}.txt`,
    number: 1,
    integer: 1,
    array: [text],
    object: {},
  };
  return type === 'boolean' ? attempt % 2 === 0 : samples[type];
}

/** Fills each declared output and takes the first exit; each further attempt in a state takes the next one. */
function move({ transitions, output = {} }: Snapshot, attempt: number): Call {
  const events = [...new Set(transitions.map(({ event }) => event))];
  const fields = Object.entries(output).map(([name, field]) => [name, sample(name, field, attempt)]);
  return {
    tool: 'transition',
    input: { event: events[attempt % events.length], data: Object.fromEntries(fields) },
  };
}

export function createEcho(): (request: Request) => Reply {
  const attempts = new Map<string, number>();
  return ({ state }) => {
    const key = JSON.stringify([state.subflow, state.branch, state.state]);
    const attempt = attempts.get(key) ?? 0;
    attempts.set(key, attempt + 1);
    return { text: '', calls: [move(state, attempt)], cut: false, promptTokens: 0, completionTokens: 0 };
  };
}
