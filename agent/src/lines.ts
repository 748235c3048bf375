import type { ContextData } from '@statewright/engine/internal';
import { ECHO } from './model/echo.ts';
import type { EventBody } from './events.ts';
import { RECORDING } from './model/recording.ts';
import { formatReport } from './report.ts';
import { counted, oneLine, preview, printable, written } from './text.ts';

export type Tone = 'plain' | 'dim' | 'state' | 'good' | 'bad' | 'waiting';
export interface Line {
  tone: Tone;
  text: string;
}

const OUTPUT_LINES = 6;
const DIFF_TONES: Record<string, Tone> = { '+': 'good', '-': 'bad' };

const block = (tone: Tone, text: string, indent = ''): Line[] =>
  printable(text)
    .split('\n')
    .map((line) => ({ tone, text: indent + line }));

const fieldLines = (fields: ContextData): Line[] =>
  Object.entries(fields).flatMap(([name, value]) => block('plain', `${name}: ${written(value)}`));

const goOn = (resume?: string): Line[] => (resume ? block('plain', `Go on with: ${resume}`) : []);

const STAND_INS = new Map([
  [ECHO, 'echo (a stand-in, not a model)'],
  [RECORDING, 'none (a recording of scripted replies)'],
]);

export const modelLabel = (model: string): string => STAND_INS.get(model) ?? model;

function resultLines(event: Extract<EventBody, { event: 'tool_result' }>): Line[] {
  if (event.diff)
    return event.diff.split('\n').flatMap((line) => block(DIFF_TONES[line.charAt(0)] ?? 'dim', line, '    '));
  if (!event.ok) return block('bad', event.result_preview, '    ');
  if (event.name === 'Read') return [];
  const lines = event.result_preview.split('\n');
  return block(
    'dim',
    (event.name === 'Bash' ? lines.slice(-OUTPUT_LINES) : lines.slice(0, OUTPUT_LINES)).join('\n'),
    '    ',
  );
}

/** An event for people to read, the same in a pipe and in the terminal UI. */
export function linesOf(event: EventBody): Line[] {
  switch (event.event) {
    case 'machine_loaded':
      return [
        ...block('dim', `Run ${event.run_id} of ${event.workflow}${event.url ? `: ${event.url}` : ''}`),
        ...block('state', `● ${event.state}`),
      ];
    case 'step_started':
      return [];
    case 'report':
      return block('plain', formatReport(event.report));
    case 'llm_response':
      return event.preview ? block('dim', preview(oneLine(event.preview), 200), '  ') : [];
    case 'parse_fail':
      return block('waiting', '  ? The reply held no tool call.');
    case 'tool_call':
      return block('plain', `  ${event.name} ${event.subject}`);
    case 'tool_result':
      return resultLines(event);
    case 'guard_blocked':
      return block('bad', `✗ Refused: ${event.reason}`, '    ');
    case 'check':
      return block(
        event.result === 'pass' ? 'good' : 'bad',
        `    ${event.result === 'pass' ? '✓' : '✗'} ${event.name}: ${event.result}`,
      );
    case 'transition':
      return block('state', `● ${event.to}  (${event.trigger})`);
    case 'approval_gate':
      return block('waiting', `Approval needed: ${event.message}${event.url ? `\n${event.url}` : ''}`);
    case 'question':
      return [
        ...fieldLines(event.fields),
        ...block('waiting', `Question: ${event.question}${event.url ? `\n${event.url}` : ''}`),
      ];
    case 'notice':
      return block(event.kind === 'model' ? 'dim' : 'waiting', event.message, '  ');
    case 'result':
      return [...fieldLines(event.fields), ...event.files.flatMap((file) => block('plain', `File: ${file}`))];
    case 'paused':
      return [...block('waiting', `Paused: ${event.reason}`), ...goOn(event.resume)];
    case 'completed':
      return block(
        event.success ? 'good' : 'bad',
        `${event.success ? '✓ Done' : '✗ Failed'} in "${event.state}" after ${counted(event.steps, 'step')}.`,
      );
    case 'agent_failed':
      return [...block('bad', `✗ ${event.error}`), ...goOn(event.resume)];
    case 'aborted':
      return [
        ...block('bad', `✗ Stopped at the limit of ${counted(event.max_steps, 'step')} (--max-steps).`),
        ...goOn(event.resume),
      ];
  }
}
