import {
  createContext,
  handle,
  releaseSessions,
  watchWhileWaiting,
  type Answer,
  type HostEvent,
  type LocalContext,
  type SessionOptions as HostSession,
} from '@statewright/client';
import { formatBriefing, isFinished, type RunSnapshot } from '@statewright/engine/internal';
import { randomUUID } from 'node:crypto';
import type { Backend, Reply } from './backends/backend.ts';
import { createMemoryStore } from './memory-store.ts';
import { joinLines } from './tools/results.ts';
import type * as sdk from './types.ts';

/** Reports a session's events to the local layer, as a host's plugin does, and follows its run from the replies. */
export class RunTracker {
  readonly backend: Backend;
  readonly context: LocalContext;
  readonly host: HostSession;
  readonly #onNotice: (notice: string) => void;
  readonly #closing = new AbortController();
  #known?: { run: NonNullable<Answer['run']>; snapshot: RunSnapshot };
  /** Notes that came with no tool result to carry them. They go with the next one. */
  readonly heldNotes: string[] = [];
  #announcedQuestion?: number;

  constructor(backend: Backend, cwd: string, onNotice: sdk.SessionOptions['onNotice'] = console.error) {
    this.backend = backend;
    this.context = createContext({ cwd, transport: backend.transport, sessions: createMemoryStore() });
    this.host = { host: 'sdk', id: randomUUID(), cwd, hookFiles: backend.file ? [backend.file] : [] };
    this.#onNotice = onNotice;
  }

  get briefing(): string {
    const { snapshot } = this.current;
    if (!this.hasEnded) return formatBriefing(snapshot);
    const { state, status, is_final, instructions } = snapshot;
    const ending = `The run has ended in "${state}"${status === state ? '' : ` (${status})`}, so you can only read. Give your final answer.`;
    return joinLines(ending, is_final ? instructions : undefined);
  }

  get current() {
    if (!this.#known) throw new Error('The run has not started.');
    return this.#known;
  }

  /** In a host the rules are then off, since a person is there. Nobody may be watching an agent of this kind. */
  get hasEnded(): boolean {
    const { status } = this.current.snapshot;
    return this.#closing.signal.aborted || (status !== 'active' && status !== 'waiting');
  }

  /** Tells the local layer of a workflow tool's call, which brings the working tree up to date. */
  async announce(tool: string, input: sdk.Fields = {}, more: { person?: true; task?: string } = {}) {
    const id = randomUUID();
    const { verdict, reason, fault, stamp } = await this.send({
      type: 'call',
      id,
      call: { tool, input, own: true },
      ...more,
    });
    if (verdict !== 'allow') throw fault ?? new Error(reason);
    return { id, stamp };
  }

  async send(event: HostEvent, more: Partial<HostSession> = {}): Promise<Answer> {
    const session = { ...this.host, wants: { snapshot: true }, ...more };
    const answer = await handle({ ...event, session }, this.context);
    this.#follow(answer);
    if (answer.notice) this.#onNotice(answer.notice);
    return answer;
  }

  #follow({ governed, run, snapshot }: Answer): void {
    const known = this.#known;
    if (known && isFinished(known.snapshot)) return;
    const isOurs = !known || run?.id === known.run.id;
    if (run && snapshot && isOurs) this.#known = { run, snapshot };
    // The run expired or was deleted, or another session took it over.
    else if (known && (!isOurs || !governed)) known.snapshot = { ...known.snapshot, status: 'abandoned' };
  }

  /** The engine's own briefing on a run that has ended would say that the rules are off. */
  takeNotes(...lists: string[][]): string[] {
    const plain = this.hasEnded && formatBriefing(this.current.snapshot);
    const notes = [...this.heldNotes.splice(0), ...lists.flat()];
    return [...new Set(notes.map((note) => (note === plain ? this.briefing : note)))];
  }

  /** Waits for as long as the run waits for a decision or an answer. `approved` is about the first of them. */
  async waitForPeople(given: AbortSignal | undefined, isAsked = false): Promise<Reply> {
    const replies: Reply[] = [];
    while (
      (isAsked && replies.length === 0) ||
      (this.current.snapshot.status === 'waiting' && !this.hasEnded)
    ) {
      const signal = AbortSignal.any([this.#closing.signal, ...(given ? [given] : [])]);
      signal.throwIfAborted();
      this.#announceQuestion();
      const stopWatching = watchWhileWaiting(this.host, this.context);
      const observe = () => this.announce('statewright_await_approval');
      const reply = await this.backend.waitForPerson(signal, observe).finally(stopWatching);
      if (!reply) break;
      replies.push(reply);
      await this.send({ type: 'status' });
    }
    return { approved: false, ...replies[0], notes: replies.flatMap(({ notes }) => notes) };
  }

  #announceQuestion(): void {
    const {
      run,
      snapshot: { question },
    } = this.current;
    if (!question || !run.url || question.id === this.#announcedQuestion) return;
    this.#announcedQuestion = question.id;
    this.#onNotice(`Statewright needs an answer: ${question.text} ${run.url}`);
  }

  /** Ends every wait, and abandons the run if it has not ended. */
  async close(): Promise<void> {
    if (this.#closing.signal.aborted) return;
    await this.send({ type: 'status' });
    const isUnfinished = !this.hasEnded;
    this.#closing.abort(new Error('The session is closed.'));
    if (!isUnfinished) return;
    await releaseSessions(this.context, this.context.sessions.list(), 'Its program closed the session.');
    await this.send({ type: 'status' });
  }
}
