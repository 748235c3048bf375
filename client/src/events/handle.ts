import type { LocalContext } from '../context.ts';
import { Session } from '../sessions/session.ts';
import { sendReport } from './answers.ts';
import { handleCall } from './call.ts';
import { handleCommand } from './command.ts';
import { handlePrompt } from './prompt.ts';
import { handleResult } from './result.ts';
import { handleStart } from './start.ts';
import { handleStop } from './stop.ts';
import type { Answer, SessionEvent } from './types.ts';

/**
 * Answers one event of a session: gathers the facts that only this machine has, asks the gateway, and decides by
 * the offline rule when it is away. The environment, folder, home and clock all come from `context`.
 */
export async function handle(event: SessionEvent, context: LocalContext): Promise<Answer> {
  const session = new Session(event.session, context);
  switch (event.type) {
    case 'start':
      return handleStart(session, event);
    case 'prompt':
      return handlePrompt(session, event);
    case 'command':
      return handleCommand(session, event);
    case 'call':
      return handleCall(session, event);
    case 'result':
      return handleResult(session, event);
    case 'stop':
      return handleStop(session, event);
    case 'status':
      return sendReport(session, { event: 'status' });
  }
}
