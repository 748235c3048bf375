import { findTool, type Call, type RunSnapshot } from '@statewright/engine/internal';
import { recoverCalls } from '../model/calls.ts';
import { ECHO } from '../model/echo.ts';
import type { Reply, Route, ToolSpec } from '../model/model.ts';
import { preview } from '../text.ts';
import type { Exchange } from './conversation.ts';
import type { Models } from './models.ts';
import { eventsOf, toolsOf, TRANSITION, transitionSpec, withRealPaths } from './offer.ts';
import { announceCall, normalized, perform } from './perform.ts';
import { promptOf, stepOf, type Prompt } from './prompt.ts';
import { hereIn, viewOf, visitOf, type Work } from './work.ts';

const READING = ['Read', 'Grep', 'Glob'];
/** Steps in a row that achieve nothing, before the model must choose an event. */
const PATIENCE = 6;
const CALLS_A_REPLY = 16;

/** One model's stay in one state: its conversation, and the signs that it is getting nowhere. */
export class Stay {
  readonly visit: number;
  readonly #work: Work;
  readonly #route: Route;
  readonly #tools: ToolSpec[];
  readonly #prompt: Prompt;
  readonly #exchanges: Exchange[];
  /** Calls made since the files last changed, with what they gave. */
  readonly #seen = new Map<string, Exchange>();
  #unreadable = 0;
  #fruitless = 0;
  #repeats = 0;
  #forced = 0;
  #constrained = false;

  constructor(work: Work, route: Route) {
    const { session, memory } = work;
    const view = viewOf(session);
    this.visit = visitOf(session);
    this.#work = work;
    this.#route = route;
    this.#tools = toolsOf(hereIn(session).state, session.proxy?.tools);
    this.#prompt = promptOf(
      view,
      this.#tools.map(({ name }) => name),
      work.task,
      work.root,
    );
    if (view.reads) {
      if (memory.isolated?.visit !== this.visit) memory.isolated = { visit: this.visit, exchanges: [] };
      this.#exchanges = memory.isolated.exchanges;
    } else {
      this.#exchanges = memory.shared;
      if (memory.briefed !== this.visit && memory.shared.length > 0)
        memory.shared.push({ told: stepOf(view) });
      memory.briefed = this.visit;
    }
  }

  /** Why this model should not be asked again here. */
  get stuck(): string | undefined {
    const { maxRetries } = this.#work.settings;
    if (this.#unreadable > maxRetries) return `${this.#unreadable} replies in a row held no tool call`;
    return this.#forced > maxRetries ? 'it did not send an event that could be taken' : undefined;
  }

  /** Passes on what people decided meanwhile, and makes the call that they approved. */
  async catchUp(): Promise<void> {
    const { memory } = this.#work;
    const { news, held } = memory;
    delete memory.news;
    delete memory.held;
    if (news) this.#exchanges.push({ told: news });
    if (held) await this.#make(held, '');
  }

  /** Asks the model once, and makes its calls. */
  async step(models: Models, step: number): Promise<void> {
    const { session, emit, signal, settings } = this.#work;
    const view = viewOf(session);
    const { state, iteration, max_iterations } = view;
    const { model } = this.#route;
    const forced = this.#force(view);
    const tools = [...this.#offered(view, forced), transitionSpec(view)];
    emit({
      event: 'step_started',
      step,
      state,
      iteration,
      max_iterations,
      tools: tools.map(({ name }) => name),
      model,
    });
    this.#constrained ||= this.#fruitless >= 2;
    const constrained = settings.toolMode !== 'native' && (forced || this.#constrained);
    const strictTools = view.reads ? tools : withRealPaths(tools, this.#work.root);
    const reply = await models.ask(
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
      normalized({ tool: name, input: {} }, view).tool === TRANSITION ||
      findTool(name) !== undefined ||
      name.startsWith('mcp__');
    const calls = reply.calls.length > 0 ? reply.calls : recoverCalls(reply.text, isTool);
    const said = reply.calls.length > 0 ? reply.text : '';
    const cost = { model, prompt_tokens: reply.promptTokens, completion_tokens: reply.completionTokens };
    const prose = calls.length > 0 ? said : reply.text;
    emit({ event: 'llm_response', preview: preview(prose), state, workflow: view.subflow, ...cost });
    if (forced) this.#forced++;
    this.#fruitless++;
    if (calls.length === 0) return this.#askForCall(reply, view);
    this.#unreadable = 0;
    for (const [index, call] of calls.slice(0, CALLS_A_REPLY).entries()) {
      // What follows a move was written for the state that has been left.
      if (session.run.status !== 'active' || visitOf(session) !== this.visit) return;
      signal.throwIfAborted();
      await this.#make(normalized(call, view), index === 0 ? said : '');
    }
    if (calls.length > CALLS_A_REPLY)
      this.#exchanges.push({ told: `Only your first ${CALLS_A_REPLY} calls were made.` });
  }

  /** Whether the model must now choose an event. It is told so the first time. */
  #force(view: RunSnapshot): boolean {
    const { meta } = hereIn(this.#work.session).workflow;
    const capped =
      view.iteration >= (view.max_iterations ?? Infinity) && !meta.soft_iterations && view.mode !== 'observe';
    if (!capped && this.#fruitless < PATIENCE) return false;
    if (this.#forced === 0) {
      const why = capped ? 'No tool calls are left in this state' : 'The last steps achieved nothing';
      this.#work.emit({
        event: 'notice',
        kind: 'forced',
        message: `${why}, so the model must choose an event.`,
      });
      this.#exchanges.push({
        told: `${why}. Call transition now, with one of: ${eventsOf(view).join(', ')}.`,
      });
    }
    return true;
  }

  #offered(view: RunSnapshot, forced: boolean): ToolSpec[] {
    // A check is never counted, and the way on may need it.
    if (forced)
      return this.#tools.filter(
        ({ name }) => name === 'Bash' && view.checks?.some(({ result }) => result === null),
      );
    return this.#repeats >= 2 ? this.#tools.filter(({ name }) => !READING.includes(name)) : this.#tools;
  }

  #askForCall({ text, cut }: Reply, view: RunSnapshot): void {
    this.#work.emit({ event: 'parse_fail', preview: preview(text) });
    this.#unreadable++;
    this.#constrained = true;
    const why = cut ? 'Your reply was too long and was cut off.' : 'That was no tool call.';
    const told = `${why} Call a tool, or call transition with one of: ${eventsOf(view).join(', ')}.`;
    this.#exchanges.push({ said: preview(text, 1000), told });
  }

  async #make(call: Call, said: string): Promise<void> {
    const { session, emit } = this.#work;
    const key = JSON.stringify(call);
    const earlier = this.#seen.get(key);
    const reads = READING.includes(call.tool);
    if (reads && earlier && !earlier.trimmed && this.#exchanges.includes(earlier)) {
      const told =
        'You already have this result above, and nothing has changed. Act on it, or call transition.';
      announceCall(this.#work, call);
      emit({
        event: 'tool_result',
        name: call.tool,
        result_preview: 'Not run again: nothing has changed.',
        ok: false,
      });
      this.#repeats++;
      this.#exchanges.push({ said, call, told });
      return;
    }
    const { changes } = session.run;
    const { told, ok, refused } = await perform(this.#work, call, this.#route.model === ECHO);
    const exchange = {
      said,
      call,
      told: refused ? `${told} ${this.#prompt.advise(call.tool !== TRANSITION)}` : told,
    };
    this.#exchanges.push(exchange);
    if (!ok) return;
    if (session.run.changes !== changes) this.#seen.clear();
    this.#seen.set(key, exchange);
    if (earlier?.told === told) return;
    this.#fruitless = this.#forced = this.#repeats = 0;
  }
}
