import {
  createContext,
  findProject,
  listGovernedSessions,
  releaseSessions,
  formatStatusLine,
} from '@statewright/client';
import { printLines, formatSection } from '../terminal/output.ts';

export async function releaseProject(): Promise<void> {
  const context = createContext();
  const { root } = findProject(context.cwd);
  const governed = listGovernedSessions(context);
  const here = governed.filter((session) => session.root === root);
  if (here.length === 0) {
    const elsewhere = [...new Set(governed.map((session) => session.root))];
    return printLines([
      `No workflow governs a session in ${root}.`,
      ...formatSection('Run this there to free the sessions in:', elsewhere),
    ]);
  }
  const { reported } = await releaseSessions(context, here);
  printLines([
    ...here.map(
      (session) => `Released a ${session.host} session from ${formatStatusLine(session) || 'its workflow'}.`,
    ),
    reported
      ? 'The gateway has recorded it.'
      : 'The gateway could not be told now. It will be when an agent next reaches it.',
  ]);
}
