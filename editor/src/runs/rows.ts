import type { LogEntry, RunnerEvent, StepEntry } from '@statewright/api';
import { formatTestCounts, summarizeAction, type MovedBy, type RunEvent } from '@statewright/engine/internal';
import type { TestReport } from '@statewright/engine/tree-facts';
import { formatCount, formatValue, pluralize } from '../ui/format.ts';
import type { Tone } from '../ui/tone.ts';
import { STATUSES } from './status.ts';

/** One line of a run's timeline. */
export interface TimelineItem {
  kind: 'call' | 'refusal' | 'move' | 'check' | 'change' | 'wait' | 'person' | 'model' | 'note' | 'end';
  tone: Tone;
  title: string;
  detail?: string;
  entry: LogEntry;
}
type ItemText = Omit<TimelineItem, 'entry'>;

export const MOVERS: Record<MovedBy, string> = {
  agent: 'by the agent',
  code: 'by code',
  person: 'by a person',
};

const createItem = (
  kind: TimelineItem['kind'],
  tone: Tone,
  title: string,
  ...details: (string | false | undefined)[]
): ItemText => ({
  kind,
  tone,
  title,
  detail: details.filter(Boolean).join(' · ') || undefined,
});
const getResultTone = (success: boolean): Tone => (success ? 'success' : 'danger');

const listPaths = ({ paths, count }: { paths: string[]; count: number }): string =>
  paths.join(', ') + (count > paths.length ? ` and ${count - paths.length} more` : '');

/** Says why a run of tests proved nothing. One that did is shown as a check. */
function describeUnprovenTests({ end, passed, failed }: TestReport): string | undefined {
  if (end === 'not_run') return 'The tests could not start';
  if (end === 'unfinished') return 'The tests were not seen to finish';
  return end === 'finished' && passed + failed === 0 ? 'No test ran' : undefined;
}

function describeEvent(event: RunEvent, { input }: StepEntry): ItemText {
  const person = 'by' in input && input.by && `by ${input.by}`;
  switch (event.type) {
    case 'entered':
      return createItem(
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
      return createItem('move', 'accent', `Forked in ${event.state}`, event.branches.join(', '));
    case 'branch_ended':
      return createItem(
        'move',
        getResultTone(event.success),
        `Branch ${event.branch} ${event.success ? 'is done' : 'failed'}`,
      );
    case 'joined':
      return createItem(
        'move',
        getResultTone(event.success),
        event.success ? 'Branches joined' : 'The join failed',
      );
    case 'invoked':
      return createItem('move', 'accent', `Invoked ${event.child}`, `from ${event.state}`);
    case 'returned':
      return createItem(
        'move',
        getResultTone(event.success),
        `Returned from ${event.child}`,
        `in ${event.state}`,
      );
    case 'asked':
      return createItem('wait', 'waiting', 'Asked a question', event.question);
    case 'checked': {
      const passed = event.result === 'pass';
      return createItem(
        'check',
        getResultTone(passed),
        `Check ${event.check} ${passed ? 'passed' : 'failed'}`,
        event.counts && formatTestCounts(event.counts),
        event.command,
      );
    }
    case 'files_changed':
      return createItem(
        'change',
        event.by === 'agent' ? 'neutral' : 'active',
        `${event.by === 'agent' ? 'The agent' : 'Someone else'} changed ${pluralize(event.count, 'file')}`,
        listPaths(event),
      );
    case 'rules_broken':
      return createItem('change', 'danger', `A command broke ${event.rules.join(' and ')}`, listPaths(event));
    case 'approval_requested':
      return createItem('wait', 'waiting', 'Asked for approval', event.approval.message);
    case 'approval_closed': {
      const tone = event.end === 'approved' ? 'success' : event.end === 'rejected' ? 'danger' : 'neutral';
      return createItem('person', tone, `Request ${event.end}`, person, event.note);
    }
    case 'finished':
      return createItem('end', STATUSES[event.status].tone, `Run ${event.status}`, person, event.reason);
  }
}

function describeInput({ input, outcome, state, captured }: StepEntry): ItemText | undefined {
  const subagent = input.actor !== 'main' && `subagent ${input.actor}`;
  if (input.type === 'turn_end') {
    return outcome.verdict === 'refused'
      ? createItem('wait', 'waiting', 'The agent tried to stop and was sent back', outcome.reason)
      : createItem('note', 'neutral', 'The agent ended its turn', input.asksQuestion && 'with a question');
  }
  const unproven = input.type === 'result' && input.tests && describeUnprovenTests(input.tests);
  if (unproven) return createItem('check', 'waiting', unproven, 'This proves nothing.');
  if (outcome.verdict === 'deny' || outcome.verdict === 'refused') {
    const what =
      input.type === 'action'
        ? summarizeAction(input.action)
        : input.type === 'transition'
          ? input.event
          : input.type;
    return createItem('refusal', 'danger', what, outcome.reason);
  }
  switch (input.type) {
    case 'action':
      if (outcome.verdict === 'allow' && outcome.observed)
        return createItem(
          'refusal',
          'waiting',
          summarizeAction(input.action),
          `Only observed: ${outcome.observed.reason}`,
        );
      return createItem(
        'call',
        outcome.verdict === 'pending' ? 'waiting' : 'neutral',
        summarizeAction(input.action),
        state,
        subagent,
      );
    case 'result':
      if (input.status === 'failed') return createItem('note', 'neutral', 'The call failed');
      if (input.exitCode) return createItem('note', 'neutral', `The command exited with ${input.exitCode}`);
      return captured?.output ? createItem('note', 'neutral', 'Output', captured.output) : undefined;
    case 'grant':
      return createItem('person', 'success', 'A refused call was allowed once', input.by && `by ${input.by}`);
    case 'revoke':
      return createItem(
        'person',
        'neutral',
        'Allowing that call was withdrawn',
        input.by && `by ${input.by}`,
      );
    case 'answer':
      return createItem(
        'person',
        'success',
        'Answered',
        formatValue(input.answer),
        input.by && `by ${input.by}`,
      );
    case 'claim':
      return createItem('note', 'neutral', `Took branch ${input.branch}`, subagent);
    case 'pause':
      return outcome.verdict === 'pending' ? undefined : createItem('note', 'neutral', 'Paused');
    case 'suspend':
      return createItem('note', 'waiting', 'Paused', input.reason);
    case 'resume':
      return createItem('note', 'neutral', 'Resumed');
    // These inputs are shown through the events that they cause.
    case 'start':
    case 'transition':
    case 'decision':
    case 'force':
    case 'deactivate':
    case 'stop':
    case 'fail':
    case 'prompt':
    case 'tree':
      return undefined;
  }
}

function describeRunnerEvent({
  event,
  state,
  model,
  prompt_tokens,
  completion_tokens = 0,
}: RunnerEvent): ItemText[] {
  if (event !== 'llm_response') return [];
  if (model === 'echo') return [createItem('model', 'neutral', 'echo answered', state, 'no real model')];
  const tokens =
    prompt_tokens !== undefined &&
    `${formatCount(prompt_tokens)} tokens in, ${formatCount(completion_tokens)} out`;
  return [createItem('model', 'neutral', `${model ?? 'The model'} answered`, state, tokens)];
}

export function buildTimelineItems(entry: LogEntry): TimelineItem[] {
  const lines =
    entry.kind === 'runner'
      ? entry.runner.flatMap(describeRunnerEvent)
      : [describeInput(entry) ?? [], entry.events.map((event) => describeEvent(event, entry))].flat();
  return lines.map((line) => ({ ...line, entry }));
}
