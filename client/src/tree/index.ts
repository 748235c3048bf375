// For the runner and the command line. The main entry leaves these out, since the hook would then load them on every call.
export { observeTrees } from './observe.ts';
export { removeSavedStates } from './saved-states.ts';
export { readCommandReport } from './test-report.ts';
export { runUndo, undoViolations, type UndoOptions } from './undo/command.ts';
export { saveUndoPlan } from './undo/handover.ts';
