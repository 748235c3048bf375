import { randomBytes } from 'node:crypto';
import type { WebhookDelivery, Webhook } from '@statewright/api';
import { badRequest, notFound } from '../errors.ts';
import type { Handlers } from '../http/handlers.ts';
import { isoTime, newId } from '../ids.ts';
import { audit } from '../people/audit.ts';
import type { Services } from '../services.ts';
import { mapList, wholeList, type Write } from '../store/index.ts';
import {
  attempt,
  deliveryTable,
  newDelivery,
  webhookTable,
  type DeliveryRecord,
  type WebhookRecord,
} from './deliveries.ts';
import { Outbox } from './outbox.ts';

const webhookView = ({ secret, ...webhook }: WebhookRecord): Webhook => webhook;
const deliveryView = ({ webhook, body, ...delivery }: DeliveryRecord): WebhookDelivery => delivery;

function requireSendable(url: string): void {
  const { username, password } = new URL(url);
  if (username || password)
    throw badRequest('A webhook address cannot hold a user or password. Verify the signature instead.');
}

export async function webhookHandlers(services: Services) {
  const { store, links, closing } = services;
  const outbox = new Outbox(services);
  await outbox.load();

  const change = (...writes: Write[]) => store.commit(...writes).finally(() => outbox.load());

  async function stored(id: string): Promise<WebhookRecord> {
    const webhook = await store.get(webhookTable, id);
    if (!webhook) throw notFound('webhook with this id');
    return webhook;
  }

  // A chat service's address is its credential, so the audit log gets only the name.
  return {
    'GET /api/webhooks': async () => wholeList((await store.all(webhookTable)).map(webhookView)),

    'POST /api/webhooks': async ({ principal, body }) => {
      requireSendable(body.url);
      const webhook = {
        ...body,
        id: newId(),
        created_at: isoTime(),
        secret: `whsec_${randomBytes(32).toString('base64')}`,
      };
      await change(webhookTable.create(webhook), audit(principal, 'webhook.created', body.name));
      return webhook;
    },

    'PUT /api/webhooks/:id': async ({ principal, params, body }) => {
      requireSendable(body.url);
      const webhook = { ...(await stored(params.id)), ...body };
      await change(webhookTable.update(webhook), audit(principal, 'webhook.changed', body.name));
      return webhookView(webhook);
    },

    'DELETE /api/webhooks/:id': async ({ principal, params }) => {
      const { id, name } = await stored(params.id);
      await change(webhookTable.remove(id), audit(principal, 'webhook.removed', name));
      return { ok: true };
    },

    'POST /api/webhooks/:id/test': async ({ params }) => {
      const webhook = await stored(params.id);
      const delivery = await attempt(
        webhook,
        newDelivery(webhook, { type: 'webhook.test', data: { url: links.base } }),
        closing,
      );
      await store.commit(deliveryTable.create(delivery));
      return deliveryView(delivery);
    },

    'GET /api/webhooks/:id/deliveries': async ({ params, query }) => {
      const { id } = await stored(params.id);
      return mapList(await store.page(deliveryTable, [['webhook', '=', id]], query), deliveryView);
    },
  } satisfies Partial<Handlers>;
}
