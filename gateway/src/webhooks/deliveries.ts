import type { WebhookDelivery, Webhook } from '@statewright/api';
import { Webhook as Signer } from 'standardwebhooks';
import { describeError } from '../errors.ts';
import { isoTime, newId } from '../ids.ts';
import { Table } from '../store/index.ts';
import { formatBody, type WebhookMessage } from './formats.ts';

const ANSWER_TIMEOUT_MS = 15_000;
/** After the first try, the second, and so on: about a day in all. */
const RETRY_SECONDS = [2, 10, 30, 120, 600, 1800, 3600, 3 * 3600, 6 * 3600, 12 * 3600];

export type WebhookRecord = Webhook & { secret: string };
export type DeliveryRecord = WebhookDelivery & { webhook: string; body: string };

export const webhookTable = new Table<WebhookRecord>('webhooks');

/** `due` is 0 once nothing more will be tried. */
export const deliveryTable = new Table<DeliveryRecord>(
  'deliveries',
  ({ webhook, next_attempt_at, created_at }) => ({
    webhook,
    due: next_attempt_at ? Date.parse(next_attempt_at) : 0,
    created: Date.parse(created_at),
  }),
);

export function createDelivery({ id, format }: WebhookRecord, message: WebhookMessage): DeliveryRecord {
  const now = new Date();
  return {
    id: newId(),
    webhook: id,
    event: message.type,
    body: formatBody(format, message, now),
    status: 'pending',
    attempts: 0,
    error: null,
    created_at: now.toISOString(),
    next_attempt_at: now.toISOString(),
  };
}

/** Returns why the receiver did not take it, or null if it did. */
async function postDelivery(
  { url, secret }: WebhookRecord,
  { id, body }: DeliveryRecord,
  closing: AbortSignal,
): Promise<string | null> {
  const now = new Date();
  const giveUp = new AbortController();
  const abort = () => giveUp.abort();
  const timer = setTimeout(abort, ANSWER_TIMEOUT_MS);
  closing.addEventListener('abort', abort);
  try {
    const response = await fetch(url, {
      method: 'POST',
      body,
      redirect: 'manual',
      signal: giveUp.signal,
      headers: {
        'content-type': 'application/json',
        'webhook-id': id,
        'webhook-timestamp': String(Math.floor(now.getTime() / 1000)),
        'webhook-signature': new Signer(secret).sign(id, now, body),
      },
    });
    await response.body?.cancel();
    return response.ok ? null : `The receiver answered ${response.status}.`;
  } catch (error) {
    return giveUp.signal.aborted ? `No answer came in ${ANSWER_TIMEOUT_MS / 1000} s.` : describeError(error);
  } finally {
    clearTimeout(timer);
    closing.removeEventListener('abort', abort);
  }
}

/** Tries once, and returns the delivery as it then stands. A test message gets no second try. */
export async function attemptDelivery(
  webhook: WebhookRecord,
  delivery: DeliveryRecord,
  closing: AbortSignal,
): Promise<DeliveryRecord> {
  const error = await postDelivery(webhook, delivery, closing);
  const wait =
    error !== null && delivery.event !== 'webhook.test' ? RETRY_SECONDS[delivery.attempts] : undefined;
  return {
    ...delivery,
    status: error === null ? 'delivered' : wait ? 'pending' : 'failed',
    attempts: delivery.attempts + 1,
    error,
    next_attempt_at: wait ? isoTime(Date.now() + wait * 1000) : null,
  };
}
