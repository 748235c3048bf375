import { findTool, type Call, type RunSnapshot } from '@statewright/engine/internal';
import { recoverCalls } from '../model/calls.ts';
import { ECHO_MODEL } from '../model/echo.ts';
import type { ModelReply, ModelRoute, ToolSpec } from '../model/model.ts';
import { truncate } from '../text.ts';
import { inWorkdir } from '../workdir/access.ts';
import type { FileListing } from '../workdir/operations.ts';
import type { Exchange } from './conversation.ts';
import type { ModelClient } from './model-client.ts';
import {
  listEvents,
  listOfferedTools,
  TRANSITION_TOOL,
  buildTransitionToolSpec,
  restrictToExistingFiles,
} from './offered-tools.ts';
import { emitToolCall, normalizeCall, performCall } from './perform-call.ts';
import { buildPrompt, describeStateEntry, type StatePrompt } from './prompt.ts';
import { currentPosition, currentSnapshot, currentVisitNumber, type RunContext } from './run-context.ts';

const READ_TOOLS = ['Read', 'Grep', 'Glob'];
/** Steps in a row that achieve nothing, before the model must choose an event. */
const MAX_FRUITLESS_STEPS = 6;
const MAX_CALLS_PER_REPLY = 16;

/** One model's visit to one state. It holds the conversation, and counts the signs that the model is stuck. */
export class StateVisit {
  readonly number: number;
  readonly #context: RunContext;
  readonly #route: ModelRoute;
  readonly #tools: ToolSpec[];
  readonly #prompt: StatePrompt;
  readonly #exchanges: Exchange[];
  /** Calls made since the files last changed, with what they gave. */
  readonly #callsSinceLastChange = new Map<string, Exchange>();
  #repliesWithoutCall = 0;
  #fruitlessSteps = 0;
  #repeatedReads = 0;
  #forcedSteps = 0;
  #constrained = false;

  constructor(context: RunContext, route: ModelRoute, listing: FileListing) {
    const { session, memory } = context;
    const view = currentSnapshot(session);
    this.number = currentVisitNumber(session);
    this.#context = context;
    this.#route = route;
    this.#tools = listOfferedTools(currentPosition(session).state, session.proxy?.tools);
    this.#prompt = buildPrompt(
      view,
      this.#tools.map(({ name }) => name),
      context.task,
      listing,
    );
    if (view.reads) {
      if (memory.isolated?.number !== this.number) memory.isolated = { number: this.number, exchanges: [] };
      this.#exchanges = memory.isolated.exchanges;
    } else {
      this.#exchanges = memory.shared;
      if (memory.briefed !== this.number && memory.shared.length > 0)
        memory.shared.push({ told: describeStateEntry(view) });
      memory.briefed = this.number;
    }
  }

  /** Why this model should not be asked again here. */
  get stuckReason(): string | undefined {
    const { maxRetries } = this.#context.settings;
    if (this.#repliesWithoutCall > maxRetries)
      return `${this.#repliesWithoutCall} replies in a row held no tool call`;
    return this.#forcedSteps > maxRetries ? 'it did not send an event that could be taken' : undefined;
  }

  /** Passes on what people decided meanwhile, and makes the call that they approved. */
  async resumeAfterDecision(): Promise<void> {
    const { memory } = this.#context;
    const { news, held } = memory;
    delete memory.news;
    delete memory.held;
    if (news) this.#exchanges.push({ told: news });
    if (held) await this.#makeCall(held);
  }

  /** Asks the model once, and makes its calls. */
  async step(models: ModelClient, step: number): Promise<void> {
    const { session, emit, signal, settings } = this.#context;
    const view = currentSnapshot(session);
    const { state, iteration, max_iterations } = view;
    const { model } = this.#route;
    const forced = this.#mustChooseEvent(view);
    const tools = [...this.#selectTools(view, forced), buildTransitionToolSpec(view)];
    emit({
      event: 'step_started',
      step,
      state,
      iteration,
      max_iterations,
      tools: tools.map(({ name }) => name),
      model,
    });
    this.#constrained ||= this.#fruitlessSteps >= 2;
    const constrained = settings.toolMode !== 'native' && (forced || this.#constrained);
    const strictTools = view.reads
      ? tools
      : restrictToExistingFiles(tools, await inWorkdir(this.#context, 'listFiles'));
    const reply = await models.requestReply(
      {
        route: this.#route,
        messages: this.#prompt.opening,
        tools,
        constrained,
        strictTools,
        state: view,
        signal,
      },
      this.#exchanges,
    );
    const isTool = (name: string): boolean =>
      normalizeCall({ tool: name, input: {} }, view).tool === TRANSITION_TOOL ||
      findTool(name) !== undefined ||
      name.startsWith('mcp__');
    const calls = reply.calls.length > 0 || reply.malformed ? reply.calls : recoverCalls(reply.text, isTool);
    const said = reply.calls.length > 0 ? reply.text : '';
    const cost = { model, prompt_tokens: reply.promptTokens, completion_tokens: reply.completionTokens };
    const prose = calls.length > 0 ? said : reply.text;
    emit({ event: 'llm_response', preview: truncate(prose), state, workflow: view.subflow, ...cost });
    if (forced) this.#forcedSteps++;
    this.#fruitlessSteps++;
    if (calls.length === 0) return this.#askForCall(reply, view);
    this.#repliesWithoutCall = 0;
    for (const [index, call] of calls.slice(0, MAX_CALLS_PER_REPLY).entries()) {
      // The calls after a transition were meant for the old state, so they are dropped.
      if (session.run.status !== 'active' || currentVisitNumber(session) !== this.number) return;
      signal.throwIfAborted();
      await this.#makeCall(normalizeCall(call, view), index === 0 ? { said, thinking: reply.thinking } : {});
    }
    if (calls.length > MAX_CALLS_PER_REPLY)
      this.#exchanges.push({ told: `Only your first ${MAX_CALLS_PER_REPLY} calls were made.` });
  }

  /** Whether the model must now choose an event. It is told so the first time. */
  #mustChooseEvent(view: RunSnapshot): boolean {
    const { meta } = currentPosition(this.#context.session).workflow;
    const capped =
      view.iteration >= (view.max_iterations ?? Infinity) && !meta.soft_iterations && view.mode !== 'observe';
    if (!capped && this.#fruitlessSteps < MAX_FRUITLESS_STEPS) return false;
    if (this.#forcedSteps === 0) {
      const why = capped ? 'No tool calls are left in this state' : 'The last steps achieved nothing';
      this.#context.emit({
        event: 'notice',
        kind: 'forced',
        message: `${why}, so the model must choose an event.`,
      });
      this.#exchanges.push({
        told: `${why}. Call transition now, with one of: ${listEvents(view).join(', ')}.`,
      });
    }
    return true;
  }

  #selectTools(view: RunSnapshot, forced: boolean): ToolSpec[] {
    // Bash stays on offer while a check has no result: checks count toward no limit, and an exit may need one.
    if (forced)
      return this.#tools.filter(
        ({ name }) => name === 'Bash' && view.checks?.some(({ result }) => result === null),
      );
    return this.#repeatedReads >= 2
      ? this.#tools.filter(({ name }) => !READ_TOOLS.includes(name))
      : this.#tools;
  }

  #askForCall({ text, truncated: cut, malformed }: ModelReply, view: RunSnapshot): void {
    this.#context.emit({ event: 'parse_fail', preview: truncate(text) });
    this.#repliesWithoutCall++;
    this.#constrained = true;
    const fault = malformed
      ? 'The arguments of your call were not a valid JSON object.'
      : 'That was no tool call.';
    const why = cut ? 'Your reply was too long and was cut off.' : fault;
    const told = `${why} Call a tool, or call transition with one of: ${listEvents(view).join(', ')}.`;
    this.#exchanges.push({ said: truncate(text, 1000), told });
  }

  async #makeCall(call: Call, lead: Pick<Exchange, 'said' | 'thinking'> = {}): Promise<void> {
    const { session, emit } = this.#context;
    const key = JSON.stringify(call);
    const earlier = this.#callsSinceLastChange.get(key);
    const reads = READ_TOOLS.includes(call.tool);
    if (reads && earlier && !earlier.trimmed && this.#exchanges.includes(earlier)) {
      const told =
        'You already have this result above, and nothing has changed. Act on it, or call transition.';
      emitToolCall(this.#context, call);
      emit({
        event: 'tool_result',
        name: call.tool,
        result_preview: 'Not run again: nothing has changed.',
        ok: false,
      });
      this.#repeatedReads++;
      this.#exchanges.push({ ...lead, call, told });
      return;
    }
    const { changes } = session.run;
    const { told, ok, refused } = await performCall(this.#context, call, this.#route.model === ECHO_MODEL);
    const exchange = {
      ...lead,
      call,
      told: refused ? `${told} ${this.#prompt.suggestNextStep(call.tool !== TRANSITION_TOOL)}` : told,
    };
    this.#exchanges.push(exchange);
    if (!ok) return;
    if (session.run.changes !== changes) this.#callsSinceLastChange.clear();
    this.#callsSinceLastChange.set(key, exchange);
    if (earlier?.told === told) return;
    this.#fruitlessSteps = this.#forcedSteps = this.#repeatedReads = 0;
  }
}
