import type { LogEntry, RunnerEvent, StepEntry } from '@statewright/api';
import { summarizeAction, type MovedBy, type RunEvent } from '@statewright/engine/internal';
import { count, show } from '../ui/format.ts';
import type { Tone } from '../ui/tone.ts';
import { STATUSES } from './status.ts';

/** One line of a run's timeline. */
export interface Row {
  kind: 'call' | 'refusal' | 'move' | 'check' | 'wait' | 'person' | 'model' | 'note' | 'end';
  tone: Tone;
  title: string;
  detail?: string;
  entry: LogEntry;
}
type Line = Omit<Row, 'entry'>;

export const MOVERS: Record<MovedBy, string> = {
  agent: 'by the agent',
  code: 'by code',
  person: 'by a person',
};

const line = (
  kind: Row['kind'],
  tone: Tone,
  title: string,
  ...details: (string | false | undefined)[]
): Line => ({
  kind,
  tone,
  title,
  detail: details.filter(Boolean).join(' · ') || undefined,
});
const toneOf = (success: boolean): Tone => (success ? 'success' : 'danger');

function ofEvent(event: RunEvent, { input }: StepEntry): Line {
  const person = 'by' in input && input.by && `by ${input.by}`;
  switch (event.type) {
    case 'entered':
      return line(
        'move',
        'accent',
        event.from === undefined ? `Began in ${event.state}` : `${event.from} → ${event.state}`,
        !event.event?.startsWith('$') && event.event,
        event.interrupt && `interrupt ${event.interrupt}`,
        event.forced && 'forced',
        event.from !== undefined && MOVERS[event.by],
        event.workflow && `in ${event.workflow}`,
        event.branch && `branch ${event.branch}`,
      );
    case 'forked':
      return line('move', 'accent', `Forked in ${event.state}`, event.branches.join(', '));
    case 'branch_ended':
      return line(
        'move',
        toneOf(event.success),
        `Branch ${event.branch} ${event.success ? 'is done' : 'failed'}`,
      );
    case 'joined':
      return line('move', toneOf(event.success), event.success ? 'Branches joined' : 'The join failed');
    case 'invoked':
      return line('move', 'accent', `Invoked ${event.child}`, `from ${event.state}`);
    case 'returned':
      return line('move', toneOf(event.success), `Returned from ${event.child}`, `in ${event.state}`);
    case 'asked':
      return line('wait', 'waiting', 'Asked a question', event.question);
    case 'checked': {
      const passed = event.result === 'pass';
      return line(
        'check',
        toneOf(passed),
        `Check ${event.check} ${passed ? 'passed' : 'failed'}`,
        event.command,
      );
    }
    case 'approval_requested':
      return line('wait', 'waiting', 'Asked for approval', event.approval.message);
    case 'approval_closed': {
      const tone = event.end === 'approved' ? 'success' : event.end === 'rejected' ? 'danger' : 'neutral';
      return line('person', tone, `Request ${event.end}`, person, event.note);
    }
    case 'finished':
      return line('end', STATUSES[event.status].tone, `Run ${event.status}`, person, event.reason);
  }
}

function ofInput({ input, outcome, state, captured }: StepEntry): Line | undefined {
  const subagent = input.actor !== 'main' && `subagent ${input.actor}`;
  if (outcome.verdict === 'deny' || outcome.verdict === 'refused') {
    const what =
      input.type === 'action'
        ? summarizeAction(input.action)
        : input.type === 'transition'
          ? input.event
          : input.type;
    return line('refusal', 'danger', what, outcome.reason);
  }
  switch (input.type) {
    case 'action':
      if (outcome.verdict === 'allow' && outcome.observed)
        return line(
          'refusal',
          'waiting',
          summarizeAction(input.action),
          `Only observed: ${outcome.observed.reason}`,
        );
      return line(
        'call',
        outcome.verdict === 'pending' ? 'waiting' : 'neutral',
        summarizeAction(input.action),
        state,
        subagent,
      );
    case 'result':
      if (input.status === 'failed') return line('note', 'neutral', 'The call failed');
      if (input.exitCode) return line('note', 'neutral', `The command exited with ${input.exitCode}`);
      return captured?.output ? line('note', 'neutral', 'Output', captured.output) : undefined;
    case 'grant':
      return line('person', 'success', 'A refused call was allowed once', input.by && `by ${input.by}`);
    case 'answer':
      return line('person', 'success', 'Answered', show(input.answer), input.by && `by ${input.by}`);
    case 'claim':
      return line('note', 'neutral', `Took branch ${input.branch}`, subagent);
    case 'pause':
      return outcome.verdict === 'pending' ? undefined : line('note', 'neutral', 'Paused');
    case 'suspend':
      return line('note', 'waiting', 'Paused', input.reason);
    case 'resume':
      return line('note', 'neutral', 'Resumed');
    // Their events say it all.
    case 'start':
    case 'transition':
    case 'decision':
    case 'force':
    case 'deactivate':
    case 'stop':
    case 'fail':
    case 'prompt':
      return undefined;
  }
}

function ofRunner({ event, state, model, prompt_tokens, completion_tokens = 0 }: RunnerEvent): Line[] {
  if (event !== 'llm_response') return [];
  if (model === 'echo') return [line('model', 'neutral', 'echo answered', state, 'no real model')];
  const tokens =
    prompt_tokens !== undefined && `${count(prompt_tokens)} tokens in, ${count(completion_tokens)} out`;
  return [line('model', 'neutral', `${model ?? 'The model'} answered`, state, tokens)];
}

export function rowsOf(entry: LogEntry): Row[] {
  const lines =
    entry.kind === 'runner'
      ? entry.runner.flatMap(ofRunner)
      : [ofInput(entry) ?? [], entry.events.map((event) => ofEvent(event, entry))].flat();
  return lines.map((line) => ({ ...line, entry }));
}
