export interface UndoHistory<T> {
  past: T[];
  present: T;
  future: T[];
  /** What the last change touched. The next change to the same thing joins its undo step, as typing does. */
  subject?: unknown;
}

const MAX_UNDO_STEPS = 200;

export const createHistory = <T>(present: T): UndoHistory<T> => ({ past: [], present, future: [] });

export function recordChange<T>(history: UndoHistory<T>, present: T, subject?: unknown): UndoHistory<T> {
  if (present === history.present) return history;
  const joins = subject !== undefined && subject === history.subject;
  const past = joins ? history.past : [...history.past, history.present].slice(-MAX_UNDO_STEPS);
  return { past, present, future: [], subject };
}

export function undoChange<T>(history: UndoHistory<T>): UndoHistory<T> {
  const present = history.past.at(-1);
  if (present === undefined) return history;
  return { past: history.past.slice(0, -1), present, future: [history.present, ...history.future] };
}

export function redoChange<T>(history: UndoHistory<T>): UndoHistory<T> {
  const [present, ...future] = history.future;
  if (present === undefined) return history;
  return { past: [...history.past, history.present], present, future };
}
