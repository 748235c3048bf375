// What a step means for the stored run and its log. Nothing here does I/O.
import type { Identity, StepEntry } from '@statewright/api';
import {
  getRefusal,
  isEnforcing,
  isFinished,
  listWeakenings,
  getPosition,
  type Call,
  type Input,
  type StartInput,
  type StepResult,
  type Workflow,
} from '@statewright/engine/internal';
import { isoTime } from '../ids.ts';
import { mapStrings, type Redactor } from '../masking/redactor.ts';
import type { Write } from '../store/index.ts';
import { describeEnding } from './ending.ts';
import { nextRefusedCalls } from './refusals.ts';
import type { RunRecord } from './tables.ts';

/** A stored run together with its compiled workflow. */
export interface LoadedRun {
  record: RunRecord;
  workflow: Workflow;
}

/** What the gateway knows about an input that the engine does not. */
export interface StepOptions {
  /** The person who gave the input. The agent is told of the result in the reply to its next hook event. */
  by?: Identity;
  call?: Call;
  output?: string;
  /** Set on the record, unless the input is refused. */
  patch?: Partial<RunRecord>;
  /** Stored in the same batch, unless the input is refused. */
  extraWrites?: (record: RunRecord) => Write[];
}

const MAX_CAPTURED_CHARACTERS = 64 * 1024;
const MAX_NEWS = 10;

/** Cuts at the end of a word, since half of a secret might not be recognised. */
function cutAfterWord(text: string, length: number): string {
  if (text.length <= length) return text;
  const restOfWord = length > 0 ? /^\S*/.exec(text.slice(length, length + 4096))?.[0] : '';
  return `${text.slice(0, Math.max(0, length))}${restOfWord}…`;
}

const markAsCut = (masked: string, fullLength: number): string =>
  `${masked.slice(0, MAX_CAPTURED_CHARACTERS)}\n[cut: ${fullLength - MAX_CAPTURED_CHARACTERS} more characters]`;

function maskOutput(redact: Redactor, output: string): string {
  const masked = redact(cutAfterWord(output, MAX_CAPTURED_CHARACTERS));
  return output.length > MAX_CAPTURED_CHARACTERS ? markAsCut(masked, output.length) : masked;
}

/** Arguments that are too large to keep become the beginning of their JSON. */
function maskInput(redact: Redactor, input: Call['input']): Call['input'] {
  const { length } = JSON.stringify(input);
  if (length <= MAX_CAPTURED_CHARACTERS) return redact(input);
  let room = MAX_CAPTURED_CHARACTERS;
  const beginning = mapStrings(input, (text) => {
    const kept = cutAfterWord(text, room);
    room -= kept.length;
    return kept;
  });
  return { truncated: markAsCut(JSON.stringify(redact(beginning)), length) };
}

/** A call's arguments and output as they may be stored. They can be megabytes long, so they are cut before masking. */
export const maskCapture = (redact: Redactor, { call, output }: StepOptions): StepOptions => ({
  call: call && { ...call, input: maskInput(redact, call.input) },
  output: output && maskOutput(redact, output),
});

function captureCall({ meta }: Workflow, { call, output }: StepOptions): StepEntry['captured'] {
  if (!meta.capture_output || (!call && output === undefined)) return undefined;
  return { input: call?.input, output };
}

function describePersonInput(
  input: StartInput | Input,
  { outcome }: StepResult,
  { name }: Identity,
): string[] {
  const notes = 'notes' in outcome ? outcome.notes : [];
  if (input.type === 'grant')
    return [`${name} allowed one refused call. Send it again, with exactly the same arguments.`];
  if (input.type === 'revoke') return [`${name} no longer allows the refused call. Do not send it again.`];
  if (input.type === 'stop')
    return [`${name} stopped the run.${input.reason ? ` The reason: ${input.reason}` : ''}`];
  return input.type === 'answer' ? [`${name} answered the question.`, ...notes] : notes;
}

function nextReason(
  { reason }: RunRecord,
  input: StartInput | Input,
  { run, events }: StepResult,
): string | undefined {
  if (input.type === 'suspend' && run.status === 'paused') return input.reason;
  const finished = events.find((event) => event.type === 'finished');
  return finished || input.type === 'resume' ? finished?.reason : reason;
}

/** What Insights adds up, kept on the record so that it need not read any log. */
function nextTotals({ record, workflow }: LoadedRun, { run }: StepResult, now: number): Partial<RunRecord> {
  const { waitedMs = 0, waitingSince } = record;
  const totals: Partial<RunRecord> = {};
  if (run.status === 'waiting') totals.waitingSince = waitingSince ?? now;
  else if (waitingSince !== undefined)
    Object.assign(totals, { waitedMs: waitedMs + now - waitingSince, waitingSince: undefined });
  if (run.checkouts !== record.run.checkouts) totals.testsWeakened = listWeakenings(workflow, run).length > 0;
  return totals;
}

export function nextRunRecord(
  { record, workflow }: LoadedRun,
  input: StartInput | Input,
  step: StepResult,
  { by, patch }: StepOptions,
): RunRecord {
  const { run, outcome } = step;
  const at = isoTime(input.at);
  return {
    ...record,
    run,
    state: getPosition(workflow, run).state.name,
    seq: record.seq + 1,
    calls: record.calls + (input.type === 'action' ? 1 : 0),
    refusals: record.refusals + (getRefusal(outcome) ? 1 : 0),
    refused: nextRefusedCalls({ record, workflow }, input, outcome),
    questions: (record.questions ?? 0) + step.events.filter(({ type }) => type === 'asked').length,
    epoch: record.epoch + (record.run.status === 'paused' && isEnforcing(run) ? 1 : 0),
    news: by ? [...record.news, ...describePersonInput(input, step, by)].slice(-MAX_NEWS) : record.news,
    reason: nextReason(record, input, step),
    ...describeEnding(workflow, input, step.events, by),
    ...nextTotals({ record, workflow }, step, input.at),
    updated_at: at,
    finished_at: record.finished_at ?? (isFinished(run) ? at : null),
    ...(outcome.verdict !== 'refused' && patch),
  };
}

export const createStepEntry = (
  { record, workflow }: LoadedRun,
  input: StartInput | Input,
  step: StepResult,
  options: StepOptions,
): StepEntry => ({
  kind: 'step',
  seq: record.seq + 1,
  at: isoTime(input.at),
  state: getPosition(workflow, record.run, input.actor).state.name,
  input,
  outcome: step.outcome,
  events: step.events,
  captured: captureCall(workflow, options),
});

/** Everything that an agent attempts is logged, even if refused. Other inputs are logged only if they change something. */
export function shouldLogStep(
  { run }: RunRecord,
  input: Input,
  step: StepResult,
  { patch, extraWrites }: StepOptions,
): boolean {
  if (step.run !== run) return true;
  if (input.type === 'action')
    return step.outcome.verdict !== 'allow' || !run.calls.some(({ id }) => id === input.call);
  if (['transition', 'force', 'claim', 'pause', 'deactivate'].includes(input.type)) return true;
  return step.outcome.verdict !== 'refused' && (patch !== undefined || extraWrites !== undefined);
}
