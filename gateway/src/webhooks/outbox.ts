import type { LogEntry } from '@statewright/api';
import { Alarms } from '../alarms.ts';
import type { Infrastructure } from '../infrastructure.ts';
import type { RunCommit } from '../runs/runs.ts';
import { toRunSummary } from '../runs/views.ts';

import type { Condition, Write } from '../store/index.ts';
import {
  attemptDelivery,
  deliveryTable,
  createDelivery,
  webhookTable,
  type WebhookRecord,
} from './deliveries.ts';
import type { WebhookMessage } from './formats.ts';

/** If the reply to a commit was lost, a delivery may be stored with no event on the bus. Polling finds it. */
const LOOK_AGAIN_MS = 60_000;

const finishesRun = (entry?: LogEntry): boolean =>
  entry?.kind === 'step' && entry.events.some(({ type }) => type === 'finished');

/** Stores each message with the step that causes it, and sends it from the store until it is taken. */
export class Outbox {
  readonly #infrastructure: Infrastructure;
  readonly #alarms: Alarms;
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

  #wake(): void {
    for (const { id } of this.#webhooks) this.#alarms.set(`now ${id}`, 0, () => this.#send(id));
  }

  /** Each receiver gets one message at a time, and waits for no other receiver. */
  #send(id: string): Promise<void> {
    const { store, locks, closing } = this.#infrastructure;
    const unsent: Condition[] = [
      ['webhook', '=', id],
      ['due', '>', 0],
    ];
    return locks.withLock(`webhook ${id}`, async () => {
      for (;;) {
        const webhook = this.#webhooks.find((one) => one.id === id);
        if (!webhook?.enabled || closing.aborted) return;
        const [next] = await store.find(deliveryTable, { where: unsent, sort: 'due,id', limit: 1 });
        const due = next?.next_attempt_at ? Date.parse(next.next_attempt_at) : Infinity;
        if (!next || due > Date.now())
          return this.#alarms.set(`later ${id}`, Math.min(due, Date.now() + LOOK_AGAIN_MS), () =>
            this.#send(id),
          );
        const tried = await attemptDelivery(webhook, next, closing);
        if (!closing.aborted) await store.commit(deliveryTable.update(tried));
      }
    });
  }
}
