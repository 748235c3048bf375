import { errorMessage } from '@statewright/client';
import { findTool } from '@statewright/engine/internal';
import type { Backend } from './backends/backend.ts';
import { judgeCall } from './judge.ts';
import { joinLines, refuse } from './tools/results.ts';
import { wrapTools } from './tools/wrap.ts';
import { RunTracker } from './tracker.ts';
import type * as sdk from './types.ts';

/** The session that the SDK gives out. */
export class RunSession implements sdk.Session {
  readonly cwd: string;
  readonly #tracker: RunTracker;
  #wasSentBack = false;

  private constructor(tracker: RunTracker) {
    this.cwd = tracker.host.cwd;
    this.#tracker = tracker;
  }

  static async open(backend: Backend, options: sdk.SessionOptions & { cwd: string }): Promise<RunSession> {
    const tracker = new RunTracker(backend, options.cwd, options.onNotice);
    const task = options.runId ? undefined : options.task;
    // As the person's own command, so that the run is locked.
    const { id, stamp } = await tracker.announce(
      'statewright_load_workflow',
      { name: options.workflow },
      { person: true, task },
    );
    await backend.start(stamp);
    const { fault } = await tracker.send({ type: 'result', result: { id, status: 'done' } });
    if (fault) throw fault;
    return new RunSession(tracker);
  }

  get run(): sdk.RunInfo {
    const { run, snapshot } = this.#tracker.current;
    const { state, status, context, model } = snapshot;
    return {
      id: run.id,
      workflow: run.workflow,
      state,
      status,
      context: structuredClone(context),
      model: model ?? undefined,
      url: run.url || undefined,
    };
  }

  get briefing(): string {
    return this.#tracker.briefing;
  }

  wrapTools(tools: Record<string, sdk.Tool>): sdk.GovernedTools {
    return wrapTools(this, tools);
  }

  async filterTools(tools: string[]): Promise<string[]> {
    const answer = await this.#tracker.send({ type: 'status' }, { wants: { snapshot: true, tools } });
    const offered = this.#tracker.hasEnded ? undefined : answer.tools;
    return offered ?? tools.filter((tool) => /^(read|bookkeeping)$/.test(findTool(tool)?.kind ?? ''));
  }

  async judge(call: sdk.Call, { signal }: sdk.Abortable = {}): Promise<sdk.Verdict> {
    signal?.throwIfAborted();
    try {
      return await judgeCall(this.#tracker, call, signal);
    } catch (error) {
      signal?.throwIfAborted();
      return {
        allowed: false,
        reason: `The call could not be judged, so it is refused. ${errorMessage(error)}`,
      };
    }
  }

  async report(
    { exitCode, actor, ...result }: sdk.CallReport,
    { signal }: sdk.Abortable = {},
  ): Promise<string[]> {
    try {
      const { notes } = await this.#tracker.send(
        { type: 'result', result: { ...result, exit_code: exitCode } },
        { actor },
      );
      return this.#tracker.takeNotes(notes, (await this.#tracker.waitForPeople(signal)).notes);
    } catch (error) {
      // The call has run, so its result must reach the model.
      return [`Statewright: ${errorMessage(error)}`];
    }
  }

  async transition(
    event: string,
    data?: sdk.Fields,
    { signal }: sdk.Abortable = {},
  ): Promise<sdk.ToolResult> {
    signal?.throwIfAborted();
    if (this.#tracker.hasEnded) return refuse(this.briefing);
    try {
      const { id } = await this.#tracker.announce('statewright_transition');
      const { refusal, pending, notes } = await this.#tracker.backend.transition({ event, data });
      const after = await this.#tracker.send({
        type: 'result',
        result: { id, status: refusal ? 'failed' : 'done' },
      });
      if (refusal && this.#tracker.hasEnded) return refuse(this.briefing);
      if (refusal) return refuse(joinLines(refusal, ...this.#tracker.takeNotes(notes, after.notes)));
      if (after.fault) throw after.fault;
      // The state may change again while a person is asked, so its briefing comes last.
      const told = this.#tracker.takeNotes(notes, after.notes).filter((note) => note !== this.briefing);
      const reply = await this.#tracker.waitForPeople(signal, pending);
      const text = joinLines(...this.#tracker.takeNotes(told, reply.notes, [this.briefing]));
      return { status: pending && !reply.approved ? 'refused' : 'done', text, notes: [] };
    } catch (error) {
      signal?.throwIfAborted();
      return refuse(`${errorMessage(error)} The run was last seen in "${this.run.state}".`);
    }
  }

  async beginTurn({ signal }: sdk.Abortable = {}): Promise<void> {
    this.#wasSentBack = false;
    await this.#tracker.send({ type: 'status' });
    // After the run's end, a prompt would start the repository's default workflow.
    if (this.#tracker.hasEnded) return;
    await this.#tracker.send({ type: 'prompt', person: true });
    this.#tracker.heldNotes.push(...(await this.#tracker.waitForPeople(signal)).notes);
  }

  async endTurn(message: string, { signal }: sdk.Abortable = {}): Promise<string | undefined> {
    const repeated = this.#wasSentBack;
    const { verdict, reason } = await this.#tracker.send({ type: 'stop', message, repeated });
    const { notes } = await this.#tracker.waitForPeople(signal);
    const hasReply = notes.length > 0 && this.run.status === 'active';
    if (verdict === 'allow' && (!hasReply || repeated)) return undefined;
    this.#wasSentBack = true;
    return reason ?? joinLines(...this.#tracker.takeNotes(notes), this.briefing);
  }

  async close(): Promise<sdk.RunInfo> {
    await this.#tracker.close();
    return this.run;
  }
}
