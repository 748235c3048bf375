import type { ContextData } from '@statewright/engine/internal';
import { ECHO_MODEL } from './model/echo.ts';
import type { AgentEventBody } from './events.ts';
import { RECORDING_MODEL } from './model/recording.ts';
import { formatReport } from './report.ts';
import { formatCount, collapseWhitespace, truncate, stripControlCharacters, formatValue } from './text.ts';

export type LineTone = 'plain' | 'dim' | 'state' | 'good' | 'bad' | 'waiting';
export interface DisplayLine {
  tone: LineTone;
  text: string;
}

const OUTPUT_LINES = 6;
const DIFF_TONES: Record<string, LineTone> = { '+': 'good', '-': 'bad' };

const toLines = (tone: LineTone, text: string, indent = ''): DisplayLine[] =>
  stripControlCharacters(text)
    .split('\n')
    .map((line) => ({ tone, text: indent + line }));

const formatFields = (fields: ContextData): DisplayLine[] =>
  Object.entries(fields).flatMap(([name, value]) => toLines('plain', `${name}: ${formatValue(value)}`));

const formatResumeHint = (resume?: string): DisplayLine[] =>
  resume ? toLines('plain', `Go on with: ${resume}`) : [];

const STAND_IN_LABELS = new Map([
  [ECHO_MODEL, 'echo (a stand-in, not a model)'],
  [RECORDING_MODEL, 'none (a recording of scripted replies)'],
]);

export const modelLabel = (model: string): string => STAND_IN_LABELS.get(model) ?? model;

function formatToolResult(event: Extract<AgentEventBody, { event: 'tool_result' }>): DisplayLine[] {
  if (event.diff)
    return event.diff
      .split('\n')
      .flatMap((line) => toLines(DIFF_TONES[line.charAt(0)] ?? 'dim', line, '    '));
  if (!event.ok) return toLines('bad', event.result_preview, '    ');
  if (event.name === 'Read') return [];
  const lines = event.result_preview.split('\n');
  return toLines(
    'dim',
    (event.name === 'Bash' ? lines.slice(-OUTPUT_LINES) : lines.slice(0, OUTPUT_LINES)).join('\n'),
    '    ',
  );
}

/** An event for people to read, the same in a pipe and in the terminal UI. */
export function formatEvent(event: AgentEventBody): DisplayLine[] {
  switch (event.event) {
    case 'machine_loaded':
      return [
        ...toLines('dim', `Run ${event.run_id} of ${event.workflow}${event.url ? `: ${event.url}` : ''}`),
        ...toLines('state', `● ${event.state}`),
      ];
    case 'step_started':
      return [];
    case 'report':
      return toLines('plain', formatReport(event.report));
    case 'llm_response':
      return event.preview ? toLines('dim', truncate(collapseWhitespace(event.preview), 200), '  ') : [];
    case 'parse_fail':
      return toLines('waiting', '  ? The reply held no tool call.');
    case 'tool_call':
      return toLines('plain', `  ${event.name} ${event.subject}`);
    case 'tool_result':
      return formatToolResult(event);
    case 'guard_blocked':
      return toLines('bad', `✗ Refused: ${event.reason}`, '    ');
    case 'check':
      return toLines(
        event.result === 'pass' ? 'good' : 'bad',
        `    ${event.result === 'pass' ? '✓' : '✗'} ${event.name}: ${event.result}`,
      );
    case 'transition':
      return toLines('state', `● ${event.to}  (${event.trigger})`);
    case 'approval_gate':
      return toLines('waiting', `Approval needed: ${event.message}${event.url ? `\n${event.url}` : ''}`);
    case 'question':
      return [
        ...formatFields(event.fields),
        ...toLines('waiting', `Question: ${event.question}${event.url ? `\n${event.url}` : ''}`),
      ];
    case 'notice':
      return toLines(event.kind === 'model' ? 'dim' : 'waiting', event.message, '  ');
    case 'result':
      return [
        ...formatFields(event.fields),
        ...event.files.flatMap((file) => toLines('plain', `File: ${file}`)),
      ];
    case 'paused':
      return [...toLines('waiting', `Paused: ${event.reason}`), ...formatResumeHint(event.resume)];
    case 'completed':
      return toLines(
        event.success ? 'good' : 'bad',
        `${event.success ? '✓ Done' : '✗ Failed'} in "${event.state}" after ${formatCount(event.steps, 'step')}.`,
      );
    case 'agent_failed':
      return [...toLines('bad', `✗ ${event.error}`), ...formatResumeHint(event.resume)];
    case 'aborted':
      return [
        ...toLines('bad', `✗ Stopped at the limit of ${formatCount(event.max_steps, 'step')} (--max-steps).`),
        ...formatResumeHint(event.resume),
      ];
  }
}
