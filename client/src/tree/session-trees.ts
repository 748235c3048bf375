// Adds the working tree to a session's reports. The code that observes is loaded only when a tree is needed, so a
// reading call pays nothing for it.
import type { HookRequest } from '@statewright/api';
import type { Facts } from '@statewright/engine/internal';
import type { LocalContext } from '../context.ts';
import { getSessionFolder } from '../events/settings.ts';
import { stateFolder } from '../folders.ts';
import { realPath } from '../real-path.ts';
import type { AnswerNeed } from '../sessions/outage.ts';
import type { Delivery, Session } from '../sessions/session.ts';
import type { Report } from '../sessions/store.ts';
import type { ObserveRequest } from './observe.ts';
import type { TreeContext } from './saved-states.ts';

export type ObserveOptions = Pick<ObserveRequest, 'otherRoots' | 'newRoots' | 'afterCheck'>;

export const toTreeContext = (
  context: Pick<LocalContext, 'env' | 'home' | 'cwd' | 'temp' | 'now'>,
): TreeContext => ({
  env: context.env,
  stateFolder: realPath(stateFolder(context), context.cwd, context.home),
  now: context.now,
});

/** The fields that carry the tree in a report. There are none while the gateway watches no run of this session. */
export async function observeSession(
  session: Session,
  options: ObserveOptions = {},
): Promise<Pick<HookRequest, 'trees'>> {
  const { knownTrees: known, run } = session.cache;
  if (!known || !run) return {};
  const { observeTrees } = await import('./observe.ts');
  const request = {
    runId: run.id,
    root: session.project.root,
    folder: getSessionFolder(session),
    known,
    ...options,
  };
  return { trees: await observeTrees(toTreeContext(session.context), request) };
}

/** The worktrees that a call's folder, files or command point into. */
export function findMentionedWorktrees(
  { cwd, home, files = {}, worktrees = [] }: Facts,
  command = '',
): string[] {
  if (worktrees.length === 0) return [];
  const words = [...command.matchAll(/"([^"]*)"|'([^']*)'|((?:\\.|[^\s"'=;&|<>()])+)/g)].map(
    ([, doubleQuoted, singleQuoted, bare = '']) =>
      doubleQuoted ?? singleQuoted ?? bare.replace(/\\(.)/g, '$1'),
  );
  const paths = [
    cwd,
    ...Object.values(files).map(({ real }) => real),
    ...words.map((word) => resolveWord(word, cwd, home)),
  ];
  return worktrees.filter((top) => paths.some((path) => `${path}/`.startsWith(`${top}/`)));
}

function resolveWord(word: string, cwd: string, home: string | undefined): string {
  try {
    return realPath(word, cwd, home);
  } catch {
    // Most words are no paths, and some are too long to be one.
    return '';
  }
}

function mergeDeliveries(first: Delivery, second: Delivery): Delivery {
  if ('fault' in first || 'fault' in second) return second;
  const { notes, notice } = first.reply;
  return { reply: { notice, ...second.reply, notes: [...notes, ...second.reply.notes] } };
}

/**
 * Sends a report, and the tree too where the gateway asks for it: a call is sent again with the tree, and the start
 * of a new run is observed at once, before anything can change it.
 */
export async function sendWithTrees(
  session: Session,
  report: Report,
  { need, findOtherRoots }: { need?: AnswerNeed; findOtherRoots?: () => string[] } = {},
): Promise<Delivery> {
  const observedRunId = report.trees && session.cache.run?.id;
  const delivery = await session.send(report, { need });
  if ('fault' in delivery) return delivery;
  const { needs_trees, known_trees, run } = delivery.reply;
  if (needs_trees) {
    const trees = await observeSession(session, { otherRoots: findOtherRoots?.() });
    return mergeDeliveries(delivery, await session.send({ ...report, ...trees }, { need }));
  }
  // Saved states are kept by run, so trees that were observed for another run have to be saved again.
  const isNewRun = known_trees && (observedRunId ? observedRunId !== run?.id : known_trees.length === 0);
  if (!isNewRun) return delivery;
  const start = await session.send({ event: 'tree', ...(await observeSession(session)) });
  return 'reply' in start
    ? { reply: { ...delivery.reply, notes: [...delivery.reply.notes, ...start.reply.notes] } }
    : delivery;
}
