import type { LogEntry } from '@statewright/api';
import { Alarms } from '../alarms.ts';
import type { RunCommit } from '../runs/runs.ts';
import { toRunSummary } from '../runs/views.ts';
import type { Services } from '../services.ts';
import type { Condition, Write } from '../store/index.ts';
import {
  attemptDelivery,
  deliveryTable,
  createDelivery,
  webhookTable,
  type WebhookRecord,
} from './deliveries.ts';
import type { WebhookMessage } from './formats.ts';

/** A commit whose reply was lost may have stored a delivery that nothing announced. */
const LOOK_AGAIN_MS = 60_000;

const finishesRun = (entry?: LogEntry): boolean =>
  entry?.kind === 'step' && entry.events.some(({ type }) => type === 'finished');

/** Stores each message with the step that causes it, and sends it from the store until it is taken. */
export class Outbox {
  readonly #services: Services;
  readonly #alarms: Alarms;
  #webhooks: WebhookRecord[] = [];

  constructor(services: Services) {
    this.#services = services;
    this.#alarms = new Alarms(services);
    services.runs.contributors.push((commit) => this.#createDeliveries(commit));
    services.bus.listen((event) => {
      if (event.type === 'approval' || (event.type === 'run' && finishesRun(event.entry))) this.#wake();
    });
  }

  /** Takes up the stored webhooks, and whatever is owed to them. */
  load(): Promise<void> {
    return this.#services.locks.withLock('webhooks', async () => {
      this.#webhooks = await this.#services.store.all(webhookTable);
      this.#wake();
    });
  }

  #createDeliveries({ record, entry, approvals }: RunCommit): Write[] {
    const messages = approvals.map((data): WebhookMessage => ({
      type: data.status === 'pending' ? 'approval.requested' : 'approval.decided',
      data,
    }));
    if (finishesRun(entry))
      messages.push({
        type: 'run.finished',
        data: { ...toRunSummary(record), url: this.#services.links.run(record.id) },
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
    const { store, locks, closing } = this.#services;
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
