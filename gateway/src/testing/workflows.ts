export const END = { type: 'final' };

/** Work, then one gate to the end. */
export const gated = (meta = {}, edge = {}, work = {}) => ({
  initial: 'work',
  meta,
  states: {
    work: {
      allowed_tools: ['Read', 'Edit', 'Bash'],
      ...work,
      on: {
        SHIP: { target: 'shipped', requires_approval: true, approval_message: 'Ship it?', ...edge },
        BLOCKED: 'blocked',
      },
    },
    shipped: END,
    blocked: END,
  },
});

/** One state and the end. */
export const single = (state = {}, meta = {}) => ({
  initial: 'work',
  meta,
  states: { work: { ...state, on: { DONE: 'end' } }, end: END },
});

export const invoking = (child: string) => ({
  initial: 'start',
  states: { start: { on: { GO: { invoke: child, on_complete: 'end' } } }, end: END },
});
