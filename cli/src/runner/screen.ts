import {
  formatEvent,
  modelLabel,
  stripControlCharacters,
  type AgentEvent,
  type DisplayLine,
  type TerminalPerson,
} from '@statewright/agent';

export interface PromptChoice {
  value: string;
  label?: string;
  detail?: string;
}

/** What the person is being asked. `reply` takes nothing when they decline. */
export type ScreenPrompt = { id: number; title: string; reply(value?: string): void } & (
  { kind: 'choose'; choices: PromptChoice[] } | { kind: 'type' | 'approve' }
);

export interface ScreenView {
  title: string;
  model: string;
  states: string[];
  current?: string;
  visited: string[];
  lines: DisplayLine[];
  status: string;
  ended: boolean;
  prompt?: ScreenPrompt;
}

const MAX_LINES = 5000;
const CLOSING_EVENTS = ['result', 'report', 'completed', 'paused', 'aborted', 'agent_failed'];

function nextStatusText(event: AgentEvent, before: string): string {
  if (event.event === 'step_started') {
    const cap = event.max_iterations === null ? '' : `, ${event.iteration} of ${event.max_iterations} calls`;
    return `Step ${event.step}${cap}`;
  }
  return event.event === 'approval_gate' || event.event === 'question' ? 'Waiting for a person' : before;
}

/** What the terminal UI shows, and the questions that it puts. It draws nothing itself. */
export class Screen {
  view: ScreenView = {
    title: 'Statewright',
    model: '',
    states: [],
    visited: [],
    lines: [],
    status: '',
    ended: false,
  };
  /** How the run ended, to be printed again once the screen has closed. */
  readonly closingLines: DisplayLine[] = [];
  readonly #listeners = new Set<() => void>();
  #promptCount = 0;

  subscribe = (listener: () => void): (() => void) => {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  };

  update(change: Partial<ScreenView>): void {
    this.view = { ...this.view, ...change };
    for (const listener of this.#listeners) listener();
  }

  print(lines: DisplayLine[]): void {
    this.update({ lines: [...this.view.lines, ...lines].slice(-MAX_LINES) });
  }

  onEvent = (event: AgentEvent): void => {
    if (event.event === 'machine_loaded')
      this.update({
        title: stripControlCharacters(event.workflow),
        states: event.states.map(stripControlCharacters),
      });
    if (event.event === 'machine_loaded' || event.event === 'transition')
      this.#enterState(stripControlCharacters(event.event === 'transition' ? event.to : event.state));
    if (event.event === 'step_started')
      this.update({ model: stripControlCharacters(modelLabel(event.model)) });
    if (CLOSING_EVENTS.includes(event.event)) this.closingLines.push(...formatEvent(event));
    this.update({ status: nextStatusText(event, this.view.status) });
    this.print(formatEvent(event));
  };

  askChoice(title: string, choices: PromptChoice[], signal: AbortSignal): Promise<string | undefined> {
    return this.#ask({ kind: 'choose', title, choices }, signal);
  }

  askText(title: string, signal: AbortSignal): Promise<string | undefined> {
    return this.#ask({ kind: 'type', title }, signal);
  }

  readonly person: TerminalPerson = {
    approve: async (_message, claims, signal) => {
      const claimed =
        Object.keys(claims).length > 0 ? `The model sent: ${JSON.stringify(claims, null, 2)}` : '';
      if (claimed)
        this.print(
          stripControlCharacters(claimed)
            .split('\n')
            .map((text) => ({ tone: 'plain', text })),
        );
      const reply = await this.#ask({ kind: 'approve', title: 'Approve?' }, signal);
      if (reply !== 'n') return reply === undefined ? undefined : { approved: true };
      return {
        approved: false,
        note: (await this.askText('A note for the model, if you like', signal)) || undefined,
      };
    },
    answer: (_question, signal) => this.askText('Your answer', signal),
  };

  /** The states of an invoked workflow join the list as they are reached. */
  #enterState(state: string): void {
    const { states, visited } = this.view;
    this.update({
      current: state,
      states: [...new Set([...states, state])],
      visited: [...new Set([...visited, state])],
    });
  }

  #ask(
    asked: { title: string } & ({ kind: 'choose'; choices: PromptChoice[] } | { kind: 'type' | 'approve' }),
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
      this.update({ prompt: { ...asked, id: ++this.#promptCount, reply } });
    });
  }
}
