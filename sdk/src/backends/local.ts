import type { WorkflowSource } from '@statewright/agent';
import { isWorkflowFileName, loadTemplate, loadWorkflowFile } from '@statewright/agent/workflow-source';
import type { HookReply, HookRequest } from '@statewright/api';
import { errorMessage, type Transport } from '@statewright/client';
import { describeStanding, takeSnapshot, type Approval } from '@statewright/engine/internal';
import { resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { unlessAborted } from '../abort.ts';
import type { ApprovalRequest, Fields, SessionOptions } from '../types.ts';
import type { Backend, Reply } from './backend.ts';
import { LocalRun } from './local-run.ts';

type Ruling = { decision: 'approved' | 'rejected' | 'expired'; note?: string };

const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** A run in this process. The program's own callbacks stand for the people. */
export class LocalBackend implements Backend {
  readonly file?: string;
  readonly transport: Transport = {
    keyHash: () => 'local',
    looksPinned: () => false,
    // Through JSON, so that the engine sees what it would see at the gateway, and shares no object with the caller.
    request: async ({ body }) => this.#answerHook(JSON.parse(JSON.stringify(body)) as HookRequest),
  };
  readonly #source: WorkflowSource;
  readonly #options: SessionOptions;
  /** The request that announced the start, with the repository's settings. */
  #announcement?: HookRequest;
  #started?: LocalRun;
  /** The request that `onApproval` was last given, so that it is asked once however many calls wait. */
  #asked?: { number: number; ruling: Promise<Ruling> };

  private constructor(source: WorkflowSource, options: SessionOptions, file?: string) {
    this.#source = source;
    this.#options = options;
    this.file = file;
  }

  static async open(options: SessionOptions): Promise<LocalBackend> {
    const { workflow } = options;
    if (!isWorkflowFileName(workflow)) return new LocalBackend(loadTemplate(workflow), options);
    return new LocalBackend(await loadWorkflowFile(workflow), options, resolve(workflow));
  }

  get #local(): LocalRun {
    if (!this.#started) throw new Error('The run has not started.');
    return this.#started;
  }

  async start(): Promise<void> {
    const { settings, settings_error } = this.#announcement ?? {};
    if (settings_error) throw new Error(settings_error);
    this.#started = new LocalRun(this.#source, {
      inputs: this.#options.inputs,
      bindings: settings?.checks ?? undefined,
      projectChecks: settings?.project_checks,
    });
  }

  async transition(request: { event: string; data?: Fields }) {
    const { outcome, notes } = this.#local.applyAgentInput({ type: 'transition', ...request });
    const isRefused = outcome.verdict === 'refused' || outcome.verdict === 'deny';
    return { refusal: isRefused ? outcome.reason : undefined, pending: outcome.verdict === 'pending', notes };
  }

  async waitForPerson(signal: AbortSignal, observe: () => Promise<unknown>): Promise<Reply | undefined> {
    const { pending } = this.#local.run;
    if (!pending) return this.#answerQuestion(signal);
    if (this.#asked?.number !== pending.number)
      this.#asked = { number: pending.number, ruling: this.#askInTime(pending, signal) };
    const ruling = await unlessAborted(this.#asked.ruling, signal);
    // The request is void if the files are no longer those that the reviewer was asked about.
    await observe();
    const decide = (how: Ruling) =>
      this.#local.applyOtherInput({ type: 'decision', approval: pending.number, ...how });
    const outcome = decide(ruling);
    if (outcome.verdict === 'refused') decide({ decision: 'rejected', note: outcome.reason });
    const approved = ruling.decision === 'approved' && outcome.verdict !== 'refused';
    return { approved, note: ruling.note, notes: this.#local.takeNews() };
  }

  #answerHook(request: HookRequest): HookReply {
    if (this.#started) return this.#started.answerHook(request);
    this.#announcement = request;
    return { verdict: 'allow', notes: [], governed: false, pinned: false, capture: false };
  }

  async #askInTime(approval: Approval, signal: AbortSignal): Promise<Ruling> {
    const timeLeft = (approval.expiresAt ?? Infinity) - Date.now();
    if (timeLeft > LONGEST_TIMER_MS) return this.#ask(approval);
    const timer = new AbortController();
    const stopTimer = (): void => timer.abort();
    signal.addEventListener('abort', stopTimer, { signal: timer.signal });
    const ruling = this.#ask(approval).finally(stopTimer);
    const expiry = sleep<Ruling>(Math.max(timeLeft, 0), { decision: 'expired' }, { signal: timer.signal });
    return Promise.race([ruling, expiry.catch(() => ruling)]);
  }

  async #ask(approval: Approval): Promise<Ruling> {
    const { onApproval } = this.#options;
    if (!onApproval) return { decision: 'rejected', note: 'Nobody is here to approve it.' };
    try {
      const given = await onApproval(this.#describeApproval(approval));
      const { approved, note } = typeof given === 'object' ? given : { approved: given, note: undefined };
      return { decision: approved === true ? 'approved' : 'rejected', note };
    } catch (error) {
      return { decision: 'rejected', note: `The reviewer could not be asked: ${errorMessage(error)}` };
    }
  }

  #describeApproval(approval: Approval): ApprovalRequest {
    const { workflow, run, waitingCall } = this.#local;
    const { message, state } = approval;
    const request = { message, state, evidence: `The run ${describeStanding(workflow, run)}` };
    if (approval.kind !== 'transition') return { ...request, call: waitingCall };
    return { ...request, transition: { event: approval.event, to: approval.to, data: approval.data } };
  }

  async #answerQuestion(signal: AbortSignal): Promise<Reply | undefined> {
    const { onQuestion } = this.#options;
    const { question } = takeSnapshot(this.#local.workflow, this.#local.run);
    if (!question || !onQuestion) return undefined;
    const answer = await unlessAborted(Promise.resolve(onQuestion(question.text)), signal);
    const outcome = this.#local.applyOtherInput({ type: 'answer', answer, question: question.id });
    if (outcome.verdict === 'refused')
      throw new Error(`The answer of onQuestion was refused. ${outcome.reason}`);
    return { approved: false, notes: this.#local.takeNews() };
  }
}
