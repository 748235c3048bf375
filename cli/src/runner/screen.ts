import { linesOf, modelLabel, printable, type AgentEvent, type Line, type Person } from '@statewright/agent';

export interface Choice {
  value: string;
  label?: string;
  detail?: string;
}

/** What the person is being asked. `reply` takes nothing when they decline. */
export type Prompt = { id: number; title: string; reply(value?: string): void } & (
  { kind: 'choose'; choices: Choice[] } | { kind: 'type' | 'approve' }
);

export interface View {
  title: string;
  model: string;
  states: string[];
  current?: string;
  visited: string[];
  lines: Line[];
  status: string;
  ended: boolean;
  prompt?: Prompt;
}

const KEPT_LINES = 5000;
const ENDINGS = ['result', 'report', 'completed', 'paused', 'aborted', 'agent_failed'];

function statusAfter(event: AgentEvent, before: string): string {
  if (event.event === 'step_started') {
    const cap = event.max_iterations === null ? '' : `, ${event.iteration} of ${event.max_iterations} calls`;
    return `Step ${event.step}${cap}`;
  }
  return event.event === 'approval_gate' || event.event === 'question' ? 'Waiting for a person' : before;
}

/** What the terminal UI shows, and the questions that it puts. It draws nothing itself. */
export class Screen {
  view: View = {
    title: 'Statewright',
    model: '',
    states: [],
    visited: [],
    lines: [],
    status: '',
    ended: false,
  };
  /** How the run ended, to be printed again once the screen has closed. */
  readonly ending: Line[] = [];
  readonly #listeners = new Set<() => void>();
  #prompts = 0;

  subscribe = (listener: () => void): (() => void) => {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  };

  update(change: Partial<View>): void {
    this.view = { ...this.view, ...change };
    for (const listener of this.#listeners) listener();
  }

  print(lines: Line[]): void {
    this.update({ lines: [...this.view.lines, ...lines].slice(-KEPT_LINES) });
  }

  onEvent = (event: AgentEvent): void => {
    if (event.event === 'machine_loaded')
      this.update({ title: printable(event.workflow), states: event.states.map(printable) });
    if (event.event === 'machine_loaded' || event.event === 'transition')
      this.#enter(printable(event.event === 'transition' ? event.to : event.state));
    if (event.event === 'step_started') this.update({ model: printable(modelLabel(event.model)) });
    if (ENDINGS.includes(event.event)) this.ending.push(...linesOf(event));
    this.update({ status: statusAfter(event, this.view.status) });
    this.print(linesOf(event));
  };

  choose(title: string, choices: Choice[], signal: AbortSignal): Promise<string | undefined> {
    return this.#ask({ kind: 'choose', title, choices }, signal);
  }

  type(title: string, signal: AbortSignal): Promise<string | undefined> {
    return this.#ask({ kind: 'type', title }, signal);
  }

  readonly person: Person = {
    approve: async (_message, claims, signal) => {
      const claimed =
        Object.keys(claims).length > 0 ? `The model sent: ${JSON.stringify(claims, null, 2)}` : '';
      if (claimed)
        this.print(
          printable(claimed)
            .split('\n')
            .map((text) => ({ tone: 'plain', text })),
        );
      const reply = await this.#ask({ kind: 'approve', title: 'Approve?' }, signal);
      if (reply !== 'n') return reply === undefined ? undefined : { approved: true };
      return {
        approved: false,
        note: (await this.type('A note for the model, if you like', signal)) || undefined,
      };
    },
    answer: (_question, signal) => this.type('Your answer', signal),
  };

  /** The states of an invoked workflow join the list as they are reached. */
  #enter(state: string): void {
    const { states, visited } = this.view;
    this.update({
      current: state,
      states: [...new Set([...states, state])],
      visited: [...new Set([...visited, state])],
    });
  }

  #ask(
    asked: { title: string } & ({ kind: 'choose'; choices: Choice[] } | { kind: 'type' | 'approve' }),
    signal: AbortSignal,
  ): Promise<string | undefined> {
    return new Promise((resolve) => {
      if (signal.aborted) return resolve(undefined);
      const decline = (): void => reply();
      const reply = (value?: string): void => {
        signal.removeEventListener('abort', decline);
        this.update({ prompt: undefined });
        resolve(value);
      };
      signal.addEventListener('abort', decline);
      this.update({ prompt: { ...asked, id: ++this.#prompts, reply } });
    });
  }
}
