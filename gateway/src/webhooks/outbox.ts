import type { LogEntry } from '@statewright/api';
import { Alarms } from '../alarms.ts';
import type { Infrastructure } from '../infrastructure.ts';
import { auditWrite, SYSTEM } from '../people/audit.ts';
import type { RunCommit } from '../runs/runs.ts';
import { toRunSummary } from '../runs/views.ts';

import type { Condition, Write } from '../store/index.ts';
import { attemptDelivery, createDelivery } from './deliveries.ts';
import type { WebhookMessage } from './formats.ts';
import { deliveryTable, webhookTable, type DeliveryRecord, type WebhookRecord } from './tables.ts';

/** If the reply to a commit was lost, a delivery may be stored with no event on the bus. Polling finds it. */
const LOOK_AGAIN_MS = 60_000;

const finishesRun = (entry?: LogEntry): boolean =>
  entry?.kind === 'step' && entry.events.some(({ type }) => type === 'finished');

/** Stores each message with the step that causes it, and sends it from the store until it is taken. */
export class Outbox {
  readonly #infrastructure: Infrastructure;
  readonly #alarms: Alarms;
  /** By URL: the time before which a receiver has asked for no message at all. */
  readonly #pausedUntil = new Map<string, number>();
  #webhooks: WebhookRecord[] = [];

  constructor(infrastructure: Infrastructure) {
    this.#infrastructure = infrastructure;
    this.#alarms = new Alarms(infrastructure);

    infrastructure.bus.listen((event) => {
      if (event.type === 'approval' || (event.type === 'run' && finishesRun(event.entry))) this.#wake();
    });
  }

  /** Reads the stored webhooks, and starts sending their pending deliveries. */
  load(): Promise<void> {
    return this.#infrastructure.locks.withLock('webhooks', async () => {
      this.#webhooks = await this.#infrastructure.store.all(webhookTable);
      this.#wake();
    });
  }

  /** Changes webhooks one at a time, so that no change undoes another, and then uses the new settings. */
  change<T>(work: () => Promise<T>): Promise<T> {
    return this.#infrastructure.locks.withLock('webhooks', work).finally(() => this.load());
  }

  /** Tries a delivery now, stores how that went, and does what the receiver asked for. */
  async deliver(webhook: WebhookRecord, delivery: DeliveryRecord): Promise<DeliveryRecord> {
    const { store, closing } = this.#infrastructure;
    const {
      delivery: tried,
      isGone,
      notBefore,
    } = await attemptDelivery(this.#infrastructure, webhook, delivery);
    if (closing.aborted) return tried;
    if (notBefore) this.#pausedUntil.set(webhook.url, notBefore);
    if (isGone) await this.#disable(webhook);
    await store.commit(deliveryTable.put(tried));
    return tried;
  }

  /** Tries a stored delivery now, between those that are sent anyway. Returns undefined if the webhook has no such one. */
  resend(webhook: WebhookRecord, id: string): Promise<DeliveryRecord | undefined> {
    const { store, locks } = this.#infrastructure;
    return locks.withLock(`webhook ${webhook.id}`, async () => {
      const delivery = await store.get(deliveryTable, id);
      return delivery?.webhook === webhook.id ? this.deliver(webhook, delivery) : undefined;
    });
  }

  /** The deliveries that a step causes. They are stored in the step's own transaction. */
  createDeliveries({ record, entry, approvals }: RunCommit): Write[] {
    const messages = approvals.map((data): WebhookMessage => ({
      type: data.status === 'pending' ? 'approval.requested' : 'approval.decided',
      data,
    }));
    if (finishesRun(entry))
      messages.push({
        type: 'run.finished',
        data: { ...toRunSummary(record), url: this.#infrastructure.links.run(record.id) },
      });
    return messages.flatMap((message) =>
      this.#webhooks
        .filter(({ enabled, events }) => enabled && events.some((event) => event === message.type))
        .map((webhook) => deliveryTable.create(createDelivery(webhook, message))),
    );
  }

  #disable({ id, url }: WebhookRecord): Promise<void> {
    const { store } = this.#infrastructure;
    return this.change(async () => {
      const webhook = await store.get(webhookTable, id);
      if (webhook?.url !== url || !webhook.enabled) return;
      const reason = 'The receiver answered 410 Gone.';
      await store.commit(
        webhookTable.update({ ...webhook, enabled: false, disabled_reason: reason }),
        auditWrite(SYSTEM, 'webhook.disabled', webhook.name, { reason }),
      );
    });
  }

  #wake(): void {
    for (const { id } of this.#webhooks) this.#alarms.set(`now ${id}`, 0, () => this.#send(id));
  }

  /** Each receiver gets one message at a time, and waits for no other receiver. */
  async #send(id: string): Promise<void> {
    const { store, locks, closing } = this.#infrastructure;
    const unsent: Condition[] = [
      ['webhook', '=', id],
      ['due', '>', 0],
    ];
    const sendNext = async (): Promise<boolean> => {
      const webhook = this.#webhooks.find((one) => one.id === id);
      if (!webhook?.enabled || closing.aborted) return false;
      const [next] = await store.find(deliveryTable, { where: unsent, sort: 'due,id', limit: 1 });
      const scheduled = next?.next_attempt_at ? Date.parse(next.next_attempt_at) : Infinity;
      const due = Math.max(scheduled, this.#pausedUntil.get(webhook.url) ?? 0);
      if (!next || due > Date.now()) {
        this.#alarms.set(`later ${id}`, Math.min(due, Date.now() + LOOK_AGAIN_MS), () => this.#send(id));
        return false;
      }
      await this.deliver(webhook, next);
      return true;
    };
    // The lock is taken for each message, so that a resend does not wait for a long queue.
    while (await locks.withLock(`webhook ${id}`, sendNext));
  }
}
