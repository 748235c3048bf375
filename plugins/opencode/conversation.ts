import { Session, type Answer, type SessionOptions } from '@statewright/client';
import { chooseModel, missingModel, tuningOf, type Tuning } from '../shared/in-process.ts';
import type { Client, Message, Model } from './host.ts';

const same = (a: Model, b: Model): boolean => a.providerID === b.providerID && a.modelID === b.modelID;

/** One of opencode's sessions, which may be a subagent's. */
export class Conversation {
  readonly options: SessionOptions;
  tuning: Tuning = {};
  started = false;
  /** The words of a `/statewright` command whose message is about to come. */
  command: string | undefined;
  readonly #client: Client;
  /** The person's own choice, which comes back when no state names a model. */
  #chosen: Message | undefined;
  #current: Model | undefined;

  constructor(client: Client, options: SessionOptions) {
    this.#client = client;
    this.options = options;
  }

  get session(): Session {
    return new Session(this.options);
  }

  get agent(): string | undefined {
    return this.#chosen?.agent;
  }

  /** At a prompt, whose message is still ours to change. */
  async begin(message: Message, answer: Answer): Promise<void> {
    const switched = this.#chosen && this.#current && same(message.model, this.#current);
    this.#chosen = { agent: message.agent, model: (switched && this.#chosen?.model) || message.model };
    const model = await this.#modelFor(answer);
    if (model && !same(model, message.model)) message.model = model;
    this.#current = message.model;
  }

  /** Mid-turn, where only a new message changes the model. */
  async follow(answer: Answer): Promise<void> {
    const model = await this.#modelFor(answer);
    if (!model || !this.#current || same(model, this.#current)) return;
    this.#current = model;
    const text = `Statewright switched the model to ${model.modelID}. Go on with the task.`;
    await this.#client.session.prompt({
      path: { id: this.options.actor ?? this.options.id },
      body: { noReply: true, agent: this.agent, model, parts: [{ type: 'text', text, synthetic: true }] },
    });
  }

  async #modelFor(answer: Answer): Promise<Model | undefined> {
    if (answer.notice) this.#tell(answer.notice);
    const before = this.tuning.model;
    this.tuning = tuningOf(answer) ?? this.tuning;
    const wanted = this.tuning.model;
    if (!wanted) return this.#chosen?.model;
    const providers = (await this.#client.config.providers()).data?.providers ?? [];
    const available = providers.flatMap(({ id: provider, models }) =>
      Object.keys(models).map((id) => ({ provider, id })),
    );
    const found = chooseModel(wanted, available, this.#chosen?.model.providerID);
    if (!found && wanted !== before) this.#tell(missingModel(wanted));
    return found && { providerID: found.provider, modelID: found.id };
  }

  #tell(message: string): void {
    // There is no screen under `opencode run`.
    this.#client.tui.showToast({ body: { message, variant: 'info' } }).catch(() => undefined);
  }
}
