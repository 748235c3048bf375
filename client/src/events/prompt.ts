import { errorMessage } from '../json.ts';
import type { Session } from '../sessions/session.ts';
import type { Report } from '../sessions/store.ts';
import { observeSession } from '../tree/session-trees.ts';
import { sendReport } from './answers.ts';
import {
  addSettingsWarnings,
  mayStartByItself,
  readSessionSettings,
  toSettingsFields,
  type SettingsFields,
} from './settings.ts';
import type { Answer, EventOfType } from './types.ts';

export const MAX_TASK_CHARACTERS = 2000;

/** What it means for the person that the gateway is away, if it means anything. */
function describeOutage({ governed }: Session, { settings_error }: SettingsFields): string | undefined {
  if (settings_error) return settings_error;
  return governed
    ? 'The agent can only read until it answers, or until you run "statewright release".'
    : undefined;
}

/** Sends a start or a prompt, either of which may begin the default workflow. Tells the person of an outage once. */
export async function sendOpeningReport(
  session: Session,
  report: Extract<Report, { event: 'start' | 'prompt' }>,
): Promise<Answer> {
  const settings = readSessionSettings(session);
  // Before the first reply, nothing here shows whether the key is pinned.
  const mayStartRun =
    report.event === 'start' || session.cache.governed === undefined || mayStartByItself(session, settings);
  const fields = await toSettingsFields(session, settings, mayStartRun);
  const reply = await sendReport(session, { ...report, ...fields, ...(await observeSession(session)) });
  const isNewSession = report.event === 'start' && report.source === 'startup';
  const answer = isNewSession ? addSettingsWarnings(reply, settings) : reply;
  const told = answer.fault ? describeOutage(session, fields) : undefined;
  const isNews = told !== session.cache.told;
  session.remember({ told }, { touch: true });
  if (!told || !isNews) return answer;
  const notice = `Statewright: ${errorMessage(answer.fault)} ${told}`;
  return { ...answer, notes: [notice], notice };
}

export function handlePrompt(session: Session, { person, task }: EventOfType<'prompt'>): Promise<Answer> {
  const { sentBack } = session.cache;
  if (!person || (sentBack && task?.includes(sentBack)))
    return sendOpeningReport(session, { event: 'prompt', person: false });
  return sendOpeningReport(session, { event: 'prompt', person, task: task?.slice(0, MAX_TASK_CHARACTERS) });
}
