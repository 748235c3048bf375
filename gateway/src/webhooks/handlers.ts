import { randomBytes } from 'node:crypto';
import type { WebhookDelivery, Webhook } from '@statewright/api';
import { badRequest, notFound } from '../errors.ts';
import type { Handlers } from '../http/handlers.ts';
import { isoTime, newId } from '../ids.ts';
import { auditWrite } from '../people/audit.ts';
import type { Services } from '../services.ts';
import { mapPage, singlePage, type Write } from '../store/index.ts';
import {
  attemptDelivery,
  deliveryTable,
  createDelivery,
  webhookTable,
  type DeliveryRecord,
  type WebhookRecord,
} from './deliveries.ts';

const toWebhookView = ({ secret, ...webhook }: WebhookRecord): Webhook => webhook;
const toDeliveryView = ({ webhook, body, ...delivery }: DeliveryRecord): WebhookDelivery => delivery;

function requireNoUserInfo(url: string): void {
  const { username, password } = new URL(url);
  if (username || password)
    throw badRequest('A webhook address cannot hold a user or password. Verify the signature instead.');
}

export function createWebhookHandlers({ store, links, closing, outbox }: Services) {
  const commitAndReload = (...writes: Write[]) => store.commit(...writes).finally(() => outbox.load());

  async function requireWebhook(id: string): Promise<WebhookRecord> {
    const webhook = await store.get(webhookTable, id);
    if (!webhook) throw notFound('webhook with this id');
    return webhook;
  }

  // A chat service's address is its credential, so the audit log gets only the name.
  return {
    'GET /api/webhooks': async () => singlePage((await store.all(webhookTable)).map(toWebhookView)),

    'POST /api/webhooks': async ({ principal, body }) => {
      requireNoUserInfo(body.url);
      const webhook = {
        ...body,
        id: newId(),
        created_at: isoTime(),
        secret: `whsec_${randomBytes(32).toString('base64')}`,
      };
      await commitAndReload(
        webhookTable.create(webhook),
        auditWrite(principal, 'webhook.created', body.name),
      );
      return webhook;
    },

    'PUT /api/webhooks/:id': async ({ principal, params, body }) => {
      requireNoUserInfo(body.url);
      const webhook = { ...(await requireWebhook(params.id)), ...body };
      await commitAndReload(
        webhookTable.update(webhook),
        auditWrite(principal, 'webhook.changed', body.name),
      );
      return toWebhookView(webhook);
    },

    'DELETE /api/webhooks/:id': async ({ principal, params }) => {
      const { id, name } = await requireWebhook(params.id);
      await commitAndReload(webhookTable.remove(id), auditWrite(principal, 'webhook.removed', name));
      return { ok: true };
    },

    'POST /api/webhooks/:id/test': async ({ params }) => {
      const webhook = await requireWebhook(params.id);
      const delivery = await attemptDelivery(
        webhook,
        createDelivery(webhook, { type: 'webhook.test', data: { url: links.base } }),
        closing,
      );
      await store.commit(deliveryTable.create(delivery));
      return toDeliveryView(delivery);
    },

    'GET /api/webhooks/:id/deliveries': async ({ params, query }) => {
      const { id } = await requireWebhook(params.id);
      return mapPage(await store.page(deliveryTable, [['webhook', '=', id]], query), toDeliveryView);
    },
  } satisfies Partial<Handlers>;
}
