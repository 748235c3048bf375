import { Webhook as Signer } from 'standardwebhooks';
import { describeError } from '../errors.ts';
import { isoTime, newId } from '../ids.ts';
import type { Infrastructure } from '../infrastructure.ts';
import { formatBody, type WebhookMessage } from './formats.ts';
import type { DeliveryRecord, WebhookRecord } from './tables.ts';

const ANSWER_TIMEOUT_MS = 15_000;
/** After the first try, the second, and so on: about a day in all. */
const RETRY_SECONDS = [2, 10, 30, 120, 600, 1800, 3600, 3 * 3600, 6 * 3600, 12 * 3600];
const MAX_RETRY_AFTER_MS = 24 * 3600_000;
const MAX_ERROR_CHARACTERS = 500;

interface Answer {
  /** Null if the receiver took the message. */
  error: string | null;
  /** It answered 410, and wants no more messages. */
  isGone?: boolean;
  /** The time that its `Retry-After` names. */
  notBefore?: number;
}

export function createDelivery({ id }: WebhookRecord, message: WebhookMessage): DeliveryRecord {
  const now = isoTime();
  return {
    id: newId(),
    webhook: id,
    event: message.type,
    message,
    status: 'pending',
    attempts: 0,
    error: null,
    created_at: now,
    next_attempt_at: now,
  };
}

/** The header holds either seconds or a date. */
function parseRetryAfter(header: string | null): number | undefined {
  if (!header) return undefined;
  const time = /^\d+(\.\d+)?$/.test(header) ? Date.now() + Number(header) * 1000 : Date.parse(header);
  return Number.isNaN(time) ? undefined : Math.min(Math.ceil(time), Date.now() + MAX_RETRY_AFTER_MS);
}

/** Reads no more than the beginning, and settles for less if the body breaks off. */
async function readErrorText({ body }: Response): Promise<string> {
  let text = '';
  try {
    for await (const chunk of body?.pipeThrough(new TextDecoderStream()) ?? [])
      if ((text += chunk).length > 2 * MAX_ERROR_CHARACTERS) break;
  } catch {
    // The status is enough.
  }
  return text
    .slice(0, 2 * MAX_ERROR_CHARACTERS)
    .replace(/[\s\p{Cc}]+/gu, ' ')
    .trim();
}

function signHeaders({ secret, previous }: WebhookRecord, id: string, body: string): Record<string, string> {
  const now = new Date();
  const secrets = previous && previous.until > now.getTime() ? [secret, previous.secret] : [secret];
  return {
    'webhook-id': id,
    'webhook-timestamp': String(Math.floor(now.getTime() / 1000)),
    'webhook-signature': secrets.map((one) => new Signer(one).sign(id, now, body)).join(' '),
  };
}

async function postDelivery(
  webhook: WebhookRecord,
  delivery: DeliveryRecord,
  closing: AbortSignal,
): Promise<Answer> {
  const { id, message, created_at } = delivery;
  const body = message ? formatBody(webhook.format, message, new Date(created_at)) : (delivery.body ?? '');
  const giveUp = new AbortController();
  const abort = () => giveUp.abort();
  const timer = setTimeout(abort, ANSWER_TIMEOUT_MS);
  closing.addEventListener('abort', abort);
  try {
    const response = await fetch(webhook.url, {
      method: 'POST',
      body,
      redirect: 'manual',
      signal: giveUp.signal,
      headers: { 'content-type': 'application/json', ...signHeaders(webhook, id, body) },
    });
    if (response.ok) {
      await response.body?.cancel();
      return { error: null };
    }
    return {
      error: `The receiver answered ${response.status}. ${await readErrorText(response)}`.trim(),
      isGone: response.status === 410,
      notBefore: parseRetryAfter(response.headers.get('retry-after')),
    };
  } catch (error) {
    return {
      error: giveUp.signal.aborted
        ? `No answer came in ${ANSWER_TIMEOUT_MS / 1000} s.`
        : describeError(error),
    };
  } finally {
    clearTimeout(timer);
    closing.removeEventListener('abort', abort);
  }
}

/** Tries once, and returns the delivery as it then stands. Only a pending message gets more tries, and never a test. */
export async function attemptDelivery(
  { closing, redact }: Infrastructure,
  webhook: WebhookRecord,
  delivery: DeliveryRecord,
): Promise<Omit<Answer, 'error'> & { delivery: DeliveryRecord }> {
  const { error, isGone, notBefore } = await postDelivery(webhook, delivery, closing);
  const mayRetry =
    error !== null && !isGone && delivery.status === 'pending' && delivery.event !== 'webhook.test';
  const wait = mayRetry ? RETRY_SECONDS[delivery.attempts] : undefined;
  return {
    isGone,
    notBefore,
    delivery: {
      ...delivery,
      status: error === null ? 'delivered' : wait ? 'pending' : 'failed',
      attempts: delivery.attempts + 1,
      error: error && redact(error).slice(0, MAX_ERROR_CHARACTERS),
      next_attempt_at: wait ? isoTime(Math.max(Date.now() + wait * 1000, notBefore ?? 0)) : null,
    },
  };
}
