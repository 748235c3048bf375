import { compile, replay } from '@statewright/engine/internal';

/** The entries that the gateway would store for these inputs. */
export function logFor(definition, inputs, children = {}) {
  const log = [{ type: 'start' }, ...inputs].map((input) => ({ at: 0, actor: 'main', ...input }));
  return replay(compile(definition, children), log).map(({ outcome, events }, index) => ({
    kind: 'step',
    seq: index + 1,
    at: new Date(0).toISOString(),
    state: definition.initial,
    input: log[index],
    outcome,
    events,
  }));
}

export const send = (event) => ({ type: 'transition', event });
