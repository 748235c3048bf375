import { createContext, handle, type Answer, type HostEvent, type SessionOptions } from '@statewright/client';
import { formatRefusal } from '../shared/hook-protocol.ts';
import {
  chooseModel,
  describeMissingModel,
  readModelSettings,
  type ModelSettings,
} from '../shared/in-process.ts';
import type { OpencodeClient, OpencodeMessage, OpencodeModel } from './plugin-api.ts';

const isSameModel = (a: OpencodeModel, b: OpencodeModel): boolean =>
  a.providerID === b.providerID && a.modelID === b.modelID;

/** One of opencode's sessions, which may be a subagent's. */
export class Conversation {
  readonly options: SessionOptions;
  modelSettings: ModelSettings = {};
  started = false;
  /** The words of a `/statewright` command whose message is about to come. */
  command: string | undefined;
  /** The agent's latest message in this turn, and whether it has been sent back to work. */
  turn: { messageId?: string; message?: string; repeated?: boolean } = {};
  readonly #client: OpencodeClient;
  /** The person's own choice, which comes back when no state names a model. */
  #chosen: OpencodeMessage | undefined;
  #current: OpencodeModel | undefined;

  constructor(client: OpencodeClient, options: SessionOptions) {
    this.#client = client;
    this.options = options;
  }

  handle(event: HostEvent): Promise<Answer> {
    return handle({ ...event, session: this.options }, createContext());
  }

  get agent(): string | undefined {
    return this.#chosen?.agent;
  }

  /** At a prompt, whose message is still ours to change. */
  async applyAtPrompt(message: OpencodeMessage, answer: Answer): Promise<void> {
    const switched = this.#chosen && this.#current && isSameModel(message.model, this.#current);
    this.#chosen = { agent: message.agent, model: (switched && this.#chosen?.model) || message.model };
    const model = await this.#modelFor(answer);
    if (model && !isSameModel(model, message.model)) message.model = model;
    this.#current = message.model;
  }

  /** Mid-turn, where only a new message changes the model. */
  async applyMidTurn(answer: Answer): Promise<void> {
    const model = await this.#modelFor(answer);
    if (!model || !this.#current || isSameModel(model, this.#current)) return;
    this.#current = model;
    const text = `Statewright switched the model to ${model.modelID}. Go on with the task.`;
    await this.#client.session.prompt({
      path: { id: this.options.actor ?? this.options.id },
      body: { noReply: true, agent: this.agent, model, parts: [{ type: 'text', text, synthetic: true }] },
    });
  }

  /** opencode has no hook for the end of a turn, so an agent is sent back with a new prompt once it is idle. */
  async endTurn(): Promise<void> {
    const { messageId, message, repeated } = this.turn;
    // A turn that the person interrupted, or that ended in an error, has no message.
    if (!messageId || this.options.actor) return;
    this.turn = { repeated: true };
    const answer = await this.handle({ type: 'stop', message, repeated });
    if (answer.notice) this.#tell(answer.notice);
    if (answer.verdict === 'allow' || !this.#current) return;
    const parts = [{ type: 'text', text: formatRefusal(answer), synthetic: true }];
    await this.#client.session.prompt({
      path: { id: this.options.id },
      body: { agent: this.agent, model: this.#current, parts },
    });
  }

  async #modelFor(answer: Answer): Promise<OpencodeModel | undefined> {
    if (answer.notice) this.#tell(answer.notice);
    const before = this.modelSettings.model;
    this.modelSettings = readModelSettings(answer) ?? this.modelSettings;
    const wanted = this.modelSettings.model;
    if (!wanted) return this.#chosen?.model;
    const providers = (await this.#client.config.providers()).data?.providers ?? [];
    const available = providers.flatMap(({ id: provider, models }) =>
      Object.keys(models).map((id) => ({ provider, id })),
    );
    const found = chooseModel(wanted, available, this.#chosen?.model.providerID);
    if (!found && wanted !== before) this.#tell(describeMissingModel(wanted));
    return found && { providerID: found.provider, modelID: found.id };
  }

  #tell(message: string): void {
    // There is no screen under `opencode run`.
    this.#client.tui.showToast({ body: { message, variant: 'info' } }).catch(() => undefined);
  }
}
