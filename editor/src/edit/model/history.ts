export interface History<T> {
  past: T[];
  present: T;
  future: T[];
  /** What the last change touched. The next change to the same thing joins its undo step, as typing does. */
  subject?: unknown;
}

const MOST_STEPS = 200;

export const begin = <T>(present: T): History<T> => ({ past: [], present, future: [] });

export function record<T>(history: History<T>, present: T, subject?: unknown): History<T> {
  if (present === history.present) return history;
  const joins = subject !== undefined && subject === history.subject;
  const past = joins ? history.past : [...history.past, history.present].slice(-MOST_STEPS);
  return { past, present, future: [], subject };
}

export function undo<T>(history: History<T>): History<T> {
  const present = history.past.at(-1);
  if (present === undefined) return history;
  return { past: history.past.slice(0, -1), present, future: [history.present, ...history.future] };
}

export function redo<T>(history: History<T>): History<T> {
  const [present, ...future] = history.future;
  if (present === undefined) return history;
  return { past: [...history.past, history.present], present, future };
}
