import { ApiError, type ApiClient, type RunnerJob } from '@statewright/api';
import { errorMessage, readText, writeText } from '@statewright/client';
import { isFinished } from '@statewright/engine/internal';
import { existsSync, mkdirSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { createEmitter, type AgentEvent } from '../events.ts';
import { formatEvent } from '../format-event.ts';
import { emitRunStarted, describeEnding, EXIT_CODES, finalizeRun } from '../loop/ending.ts';
import { createMemory, type RunnerMemory } from '../loop/conversation.ts';
import { driveRun } from '../loop/drive.ts';
import { currentVisitNumber } from '../loop/run-context.ts';
import { ECHO_MODEL } from '../model/echo.ts';
import { removeWorkdir } from '../loop/working-tree.ts';
import { GatewaySession } from '../session/gateway.ts';
import type { RunnerSettings } from '../settings.ts';
import { resolveInWorkdir, toDisplayPath } from '../tools/workdir.ts';

export interface WorkerConfig {
  api: ApiClient;
  settings: RunnerSettings;
  /** The one folder in which all jobs work. Without it each run gets its own under `scratch`. */
  workspace?: string;
  scratch: string;
  signal: AbortSignal;
  onEvent(job: RunnerJob, event: AgentEvent): void;
}

const SUMMARY_CHARS = 3000;

/** Keeps the job's lease. The signal aborts if the job is lost all the same, as when a person stops the run. */
function keepLease(
  api: ApiClient,
  { job_id, lease_seconds }: RunnerJob,
): { lost: AbortSignal; release(): void } {
  const lost = new AbortController();
  const beat = (): unknown =>
    api.request('POST /api/runner/jobs/:id/heartbeat', { params: { id: job_id } }).catch((error: unknown) => {
      if (error instanceof ApiError && error.status >= 400 && error.status < 429) lost.abort();
    });
  const timer = setInterval(beat, Math.min((lease_seconds * 1000) / 4, 5000));
  return { lost: lost.signal, release: () => clearInterval(timer) };
}

/** A run that comes back after a pause keeps the files that it has. */
async function downloadInputFiles(
  api: ApiClient,
  job: RunnerJob,
  root: string,
  resumed: boolean,
): Promise<void> {
  for (const { id, name, kind } of job.files) {
    const path = resolveInWorkdir(root, name);
    if (kind !== 'input' || (resumed && existsSync(path))) continue;
    const blob = await api.request('GET /api/runner/runs/:id/files/:file', {
      params: { id: job.run_id, file: id },
    });
    mkdirSync(dirname(path), { recursive: true });
    if (existsSync(path))
      throw new Error(`The workspace already has a file "${name}", which the upload would replace.`);
    writeFileSync(path, Buffer.from(await blob.arrayBuffer()));
  }
}

/** The state's paths and checks are relative to the project, so a folder in it is only a hint. */
function describeTask({ task, workdir }: RunnerJob, root: string): string | undefined {
  const folder = workdir ? toDisplayPath(root, resolveInWorkdir(root, workdir)) : '.';
  return [task, folder !== '.' && `Work in the folder "${folder}".`].filter(Boolean).join('\n') || undefined;
}

async function workOnJob(
  config: WorkerConfig,
  job: RunnerJob,
  lost: AbortSignal,
): Promise<{ success: boolean; summary: string }> {
  const handoff = job.kind === 'handoff';
  const runFolder = join(config.scratch, encodeURIComponent(job.run_id));
  if (!config.workspace) mkdirSync(runFolder, { recursive: true, mode: 0o700 });
  const root = realpathSync(config.workspace ?? runFolder);
  const savedMemory = handoff ? undefined : readText(`${runFolder}.json`);
  const memory: RunnerMemory = savedMemory ? (JSON.parse(savedMemory) as RunnerMemory) : createMemory();
  const saveMemory = (): void =>
    void (handoff || writeText(`${runFolder}.json`, JSON.stringify(memory), 0o600));
  await downloadInputFiles(config.api, job, root, savedMemory !== undefined);
  saveMemory();

  const session = await GatewaySession.attach(config.api, job);
  let summary = '';
  const emit = createEmitter((event) => {
    session.record(event);
    config.onEvent(job, event);
    summary = [summary, ...formatEvent(event).map(({ text }) => text)].join('\n').slice(-SUMMARY_CHARS);
    if (/^(step_started|approval_gate|question)$/.test(event.event)) saveMemory();
  });
  const model = job.run.draft ? ECHO_MODEL : job.model;
  const settings = model ? { ...config.settings, model, onlyModel: true } : config.settings;
  const signal = AbortSignal.any([config.signal, lost]);
  const context = {
    session,
    root,
    task: describeTask(job, root),
    settings,
    memory,
    emit,
    signal,
    wait: !handoff,
    onlyVisit: handoff ? currentVisitNumber(session) : undefined,
  };
  emitRunStarted(context);
  const ending = await driveRun(context);
  // A handed-off state belongs to the agent's run, which goes on however the state went.
  if (!handoff && (ending.kind === 'over' || !lost.aborted)) await finalizeRun(context, ending);
  const { event, exit } = describeEnding(context, ending);
  emit(event);
  if (!lost.aborted || ending.kind === 'over') await session.flush();
  if (!handoff && isFinished(session.run)) {
    if (!config.workspace) removeWorkdir(root);
    rmSync(`${runFolder}.json`, { force: true });
  }
  const closingText = formatEvent(event)
    .map(({ text }) => text)
    .join(' ')
    .slice(0, SUMMARY_CHARS);
  return { success: exit === EXIT_CODES.success, summary: handoff ? summary.trim() : closingText };
}

/** Works on a job and gives it back, whatever goes wrong. */
export async function processJob(config: WorkerConfig, job: RunnerJob): Promise<string> {
  const { lost, release } = keepLease(config.api, job);
  const body = await workOnJob(config, job, lost).catch((error: unknown) => ({
    success: false,
    summary: errorMessage(error).slice(0, SUMMARY_CHARS),
  }));
  release();
  // If the gateway misses this, the lease runs out to the same effect.
  await config.api
    .request('POST /api/runner/jobs/:id/finish', { params: { id: job.job_id }, body })
    .catch(() => {});
  return body.summary;
}
