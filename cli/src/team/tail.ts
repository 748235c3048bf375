import type { ApiClient, LogEntry, StepEntry } from '@statewright/api';
import { isFinished, summarizeAction, type Outcome, type RunEvent } from '@statewright/engine/internal';
import { withGateway, type GatewayFlags } from './connect.ts';
import { printJson, printLines, formatTime } from '../terminal/output.ts';

function describeInput(input: StepEntry['input']): string {
  switch (input.type) {
    case 'action':
      return summarizeAction(input.action);
    case 'result':
      return `result: ${input.exitCode === undefined ? input.status : `exit ${input.exitCode}`}`;
    case 'transition':
      return `event ${input.event}`;
    case 'decision':
      return [input.decision, input.by].filter(Boolean).join(' by ');
    default:
      return input.type;
  }
}

function describeOutcome(outcome: Outcome): string[] {
  if (outcome.verdict === 'deny' || outcome.verdict === 'refused') return [`refused: ${outcome.reason}`];
  if (outcome.verdict === 'allow' && outcome.observed) return [`would refuse: ${outcome.observed.reason}`];
  return [];
}

function describeEvent(event: RunEvent): string[] {
  switch (event.type) {
    case 'entered':
      return [`→ ${[event.workflow, event.branch, event.state].filter(Boolean).join(' / ')}`];
    case 'checked':
      return [`check ${event.check}: ${event.result}`];
    case 'asked':
      return [`waits for an answer: ${event.question}`];
    case 'approval_requested':
      return [`waits for approval: ${event.approval.message}`];
    case 'finished':
      return [[`run ${event.status}`, event.reason].filter(Boolean).join(': ')];
    default:
      return [];
  }
}

function formatLogEntry(entry: LogEntry): string[] {
  const head = `${String(entry.seq).padStart(4)}  ${formatTime(entry.at)?.slice(-8)}  `;
  if (entry.kind === 'runner') return [`${head}runner: ${entry.runner.map(({ event }) => event).join(', ')}`];
  const details = [...describeOutcome(entry.outcome), ...entry.events.flatMap(describeEvent)];
  return [head + describeInput(entry.input), ...details.map((line) => ' '.repeat(head.length + 2) + line)];
}

/** The stream only says when to look; reading from the log means that no entry is missed or shown twice. */
async function* followLog(api: ApiClient, id: string, live: boolean): AsyncGenerator<LogEntry> {
  let seq = 0;
  async function* catchUp(): AsyncGenerator<LogEntry, boolean> {
    const run = await api.request('GET /api/runs/:id', { params: { id } });
    for (const entry of await api.all('GET /api/runs/:id/events', {
      params: { id },
      query: { cursor: `${seq}` },
    })) {
      seq = entry.seq;
      yield entry;
    }
    return isFinished(run);
  }

  if ((yield* catchUp()) || !live) return;
  const onConnection = (connected: boolean) => connected || console.error('Waiting for the gateway…');
  for await (const event of api.stream({ run_id: id, onConnection })) {
    // The run may have ended between the two reads, with its last entry already shown.
    const news =
      event.type === 'reset' || (event.type === 'run' && (event.run.seq > seq || isFinished(event.run)));
    if (news && (yield* catchUp())) return;
  }
}

export const tailRun = (id: string, options: GatewayFlags & { follow: boolean }) =>
  withGateway(options, 'person', async (api) => {
    for await (const entry of followLog(api, id, options.follow)) {
      if (options.json) printJson(entry, 0);
      else printLines(formatLogEntry(entry));
    }
  });
