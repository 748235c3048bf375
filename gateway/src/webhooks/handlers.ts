import { randomBytes } from 'node:crypto';
import type { Webhook, WebhookDelivery } from '@statewright/api';
import { badRequest, notFound } from '../errors.ts';
import type { Handlers } from '../http/handlers.ts';
import { isoTime, newId } from '../ids.ts';
import { auditWrite } from '../people/audit.ts';
import type { Services } from '../services.ts';
import { mapPage, singlePage } from '../store/index.ts';
import { createDelivery } from './deliveries.ts';
import { deliveryTable, webhookTable, type DeliveryRecord, type WebhookRecord } from './tables.ts';

const ROTATION_OVERLAP_MS = 24 * 3600_000;

const toWebhookView = ({ secret, previous, ...webhook }: WebhookRecord): Webhook => webhook;
const toDeliveryView = ({ webhook, message, body, ...delivery }: DeliveryRecord): WebhookDelivery => delivery;

const createSecret = (): string => `whsec_${randomBytes(32).toString('base64')}`;

/** The old secret goes on signing for a while, so that no message is refused while the receiver switches. */
const withNewSecret = (webhook: WebhookRecord): WebhookRecord => ({
  ...webhook,
  secret: createSecret(),
  previous: { secret: webhook.secret, until: Date.now() + ROTATION_OVERLAP_MS },
});

function requireNoUserInfo(url: string): void {
  const { username, password } = new URL(url);
  if (username || password)
    throw badRequest('A webhook address cannot hold a user or password. Verify the signature instead.');
}

export function createWebhookHandlers({ store, links, outbox }: Services) {
  async function requireWebhook(id: string): Promise<WebhookRecord> {
    const webhook = await store.get(webhookTable, id);
    if (!webhook) throw notFound('webhook with this id');
    return webhook;
  }

  // A chat service's address is its credential, so the audit log gets only the name.
  return {
    'GET /api/webhooks': async () => singlePage((await store.all(webhookTable)).map(toWebhookView)),

    'POST /api/webhooks': ({ principal, body }) =>
      outbox.change(async () => {
        requireNoUserInfo(body.url);
        const webhook = { ...body, id: newId(), created_at: isoTime(), secret: createSecret() };
        await store.commit(webhookTable.create(webhook), auditWrite(principal, 'webhook.created', body.name));
        return webhook;
      }),

    'PUT /api/webhooks/:id': ({ principal, params, body }) =>
      outbox.change(async () => {
        requireNoUserInfo(body.url);
        const before = await requireWebhook(params.id);
        // Chat services verify nothing, so nobody has kept the secret of such a webhook.
        const needsSecret = body.format === 'standard' && before.format !== 'standard';
        const webhook = {
          ...(needsSecret ? withNewSecret(before) : before),
          ...body,
          disabled_reason: body.enabled ? undefined : before.disabled_reason,
        };
        await store.commit(webhookTable.update(webhook), auditWrite(principal, 'webhook.changed', body.name));
        return { ...toWebhookView(webhook), secret: needsSecret ? webhook.secret : undefined };
      }),

    'POST /api/webhooks/:id/rotate-secret': ({ principal, params }) =>
      outbox.change(async () => {
        const webhook = withNewSecret(await requireWebhook(params.id));
        await store.commit(
          webhookTable.update(webhook),
          auditWrite(principal, 'webhook.secret_rotated', webhook.name),
        );
        return { ...toWebhookView(webhook), secret: webhook.secret };
      }),

    'DELETE /api/webhooks/:id': ({ principal, params }) =>
      outbox.change(async () => {
        const { id, name } = await requireWebhook(params.id);
        await store.commit(webhookTable.remove(id), auditWrite(principal, 'webhook.removed', name));
        return { ok: true as const };
      }),

    'POST /api/webhooks/:id/test': async ({ params }) => {
      const webhook = await requireWebhook(params.id);
      const test = createDelivery(webhook, { type: 'webhook.test', data: { url: links.base } });
      return toDeliveryView(await outbox.deliver(webhook, test));
    },

    'GET /api/webhooks/:id/deliveries': async ({ params, query }) => {
      const { id } = await requireWebhook(params.id);
      return mapPage(await store.page(deliveryTable, [['webhook', '=', id]], query), toDeliveryView);
    },

    'POST /api/webhooks/:id/deliveries/:delivery/resend': async ({ params }) => {
      const delivery = await outbox.resend(await requireWebhook(params.id), params.delivery);
      if (!delivery) throw notFound('delivery with this id');
      return toDeliveryView(delivery);
    },
  } satisfies Partial<Handlers>;
}
