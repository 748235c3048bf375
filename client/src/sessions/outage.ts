// What a session does about a gateway that gives no answer.
import type { LocalContext } from '../context.ts';
import { gatewayTimeoutMs, isBadRequest } from '../gateway.ts';
import { GatewayError } from '../http.ts';
import type { Report, SessionCache } from './store.ts';

/** After a timeout, this is how long a session spares itself the wait wherever it can go on without an answer. */
export const QUIET_MS = 60_000;

/** Enough for a gateway that is back, and hardly felt while it still hangs. */
const QUIET_TIMEOUT_MS = 250;

/** `needed`: nothing can go on without the answer. `optional`: the call only reads, or the report can wait. */
export type AnswerNeed = 'needed' | 'optional';

export const isQuiet = ({ quietUntil = 0 }: SessionCache, { now }: LocalContext): boolean =>
  now() < quietUntil;

/** How long one event may wait for the gateway in all. With 0 it is not asked. */
export function chooseTimeoutMs(
  cache: SessionCache,
  report: Report,
  need: AnswerNeed,
  context: LocalContext,
): number {
  const isCall = report.event === 'call';
  if (isCall && report.own) return gatewayTimeoutMs(context);
  const quiet = isQuiet(cache, context);
  if (cache.governed) {
    if (need === 'optional' && quiet) return QUIET_TIMEOUT_MS;
    return gatewayTimeoutMs(context, need === 'needed' || !isCall);
  }
  const startsDefault = !!report.settings?.default && (!isCall || cache.governed === undefined);
  if (quiet && !startsDefault) return 0;
  return gatewayTimeoutMs(context, startsDefault || (isCall && cache.governed === undefined));
}

/** Whether the gateway would have put this session under a workflow, had it answered. */
export function expectsWorkflow(
  cache: SessionCache,
  report: Report,
  fault: unknown,
  context: LocalContext,
): boolean {
  const hasDefault = !!report.settings?.default;
  if (cache.governed === undefined) {
    if (hasDefault || cache.key === undefined) return hasDefault;
    // A key that this machine has never had an answer for may be pinned, and a gateway that stalls is there to say so.
    const stalled = fault instanceof GatewayError && (!!fault.timedOut || (fault.status ?? 0) >= 500);
    return context.sessions.isPinned(cache.key) ?? stalled;
  }
  // A person's prompt starts the default workflow again, but not while their release of the session is on its way.
  const isReleased = cache.unsent?.some(({ event }) => event === 'release');
  const isPersonPrompt = report.event === 'prompt' && report.person === true;
  return hasDefault && isPersonPrompt && !isReleased && cache.run?.status !== 'paused';
}

/** What a governed session must tell the gateway later about a report that got no answer. */
export function findOwedReport(report: Report, fault: unknown, need: AnswerNeed): Report | undefined {
  if (isBadRequest(fault)) return undefined;
  switch (report.event) {
    case 'result':
      return report;
    case 'prompt':
      return report.person ? report : undefined;
    case 'start':
      return report.previous === undefined ? undefined : report;
    case 'call': {
      // The call is refused here, but the gateway may have stored it as allowed just before the deadline.
      const mayArrive = fault instanceof GatewayError && !fault.neverSent && !report.own && need === 'needed';
      return mayArrive ? { event: 'result', id: report.id, status: 'failed' } : undefined;
    }
    default:
      return undefined;
  }
}
