import { errorMessage } from '../json.ts';
import type { Session } from '../sessions/session.ts';
import { observeSession } from '../tree/session-trees.ts';
import { allowLocally, sendReport } from './answers.ts';
import type { Answer, EventOfType } from './types.ts';

const MAX_MESSAGE_CHARACTERS = 2000;

/** The verdict `deny` sends the agent back to work. With the gateway away it may stop, and the person is told. */
export async function handleStop(
  session: Session,
  { message, repeated }: EventOfType<'stop'>,
): Promise<Answer> {
  // The gateway goes on watching a run that has ended until the end of that turn.
  if (!session.governed && !session.cache.knownTrees) return allowLocally(session);
  const hasWork = session.governed && session.cache.knownTrees?.some((tree) => tree.latest !== tree.start);
  const answer = await sendReport(session, {
    event: 'stop',
    message: message?.slice(-MAX_MESSAGE_CHARACTERS),
    repeated,
    ...(await observeSession(session)),
  });
  session.remember({ sentBack: answer.reason });
  if (hasWork && answer.run?.status === 'completed' && !answer.fault) {
    const { sendLateReceipt } = await import('../late-receipt.ts');
    await sendLateReceipt(session.project.root, session.context.env).catch(() => {});
  }
  if (!answer.fault) return answer;
  return {
    ...answer,
    notice: `Statewright: ${errorMessage(answer.fault)} The agent's work has not been checked.`,
  };
}
