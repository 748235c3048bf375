import type { Webhook, WebhookDelivery } from '@statewright/api';
import { Table } from '../store/index.ts';
import type { WebhookMessage } from './formats.ts';

export type WebhookRecord = Webhook & {
  secret: string;
  /** The secret before the last rotation, and when it stops being used. */
  previous?: { secret: string; until: number };
};

/** The message is formatted when it is sent, since the webhook's format may change. Version 0.1.0 stored the body. */
export type DeliveryRecord = WebhookDelivery & { webhook: string; message?: WebhookMessage; body?: string };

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
