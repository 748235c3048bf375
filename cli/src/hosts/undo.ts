import { createContext } from '@statewright/client';
import { runUndo, type UndoOptions } from '@statewright/client/tree';
import { HOSTS } from '@statewright/plugins';
import { printLines } from '../terminal/output.ts';

export async function undoChanges(options: UndoOptions): Promise<void> {
  const context = createContext();
  const sessionIds = HOSTS.map(({ sessionVariable }) => sessionVariable && context.env[sessionVariable]);
  printLines(await runUndo(context, { ...options, sessionIds }));
}
