import type { FieldDefinition } from '@statewright/engine/internal';
import type { StandInModel } from './model.ts';

/** A stand-in model for trying a flow at no cost. It calls no tool and solves nothing. */
export const ECHO_MODEL = 'echo';

function sampleFieldValue(name: string, { type, enum: choices }: FieldDefinition, attempt: number): unknown {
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

/**
 * Fills each declared output and takes the first exit. After a refusal it tries the next exit and other values,
 * and so it does when a loop keeps bringing it back.
 */
export function createEchoModel(): StandInModel {
  const seen = new Map<string, { stay: number; returns: number; refusals: number }>();
  return ({ state: { state, subflow, branch, transition_count: stay, transitions, output = {} } }) => {
    const key = JSON.stringify([subflow, branch, state]);
    const last = seen.get(key) ?? { stay: -1, returns: -1, refusals: 0 };
    const { returns, refusals } =
      last.stay === stay
        ? { ...last, refusals: last.refusals + 1 }
        : { returns: last.returns + 1, refusals: 0 };
    seen.set(key, { stay, returns, refusals });
    const events = [...new Set(transitions.map(({ event }) => event))];
    const event = events[(refusals + Math.floor(returns / 2)) % events.length];
    const fields = Object.entries(output).map(([name, field]) => [
      name,
      sampleFieldValue(name, field, returns + refusals),
    ]);
    const calls = [{ tool: 'transition', input: { event, data: Object.fromEntries(fields) } }];
    return { text: '', calls, truncated: false, promptTokens: 0, completionTokens: 0 };
  };
}
