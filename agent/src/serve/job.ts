import { ApiError, type ApiClient, type RunnerJob } from '@statewright/api';
import { errorMessage, readText, writeText } from '@statewright/client';
import { isFinished } from '@statewright/engine/internal';
import { createEmitter, type AgentEvent } from '../events.ts';
import { formatEvent } from '../format-event.ts';
import { emitRunStarted, describeEnding, EXIT_CODES, finalizeRun } from '../loop/ending.ts';
import { createMemory, type RunnerMemory } from '../loop/conversation.ts';
import { driveRun } from '../loop/drive.ts';
import { currentVisitNumber } from '../loop/run-context.ts';
import { ECHO_MODEL } from '../model/echo.ts';
import { GatewaySession } from '../session/gateway.ts';
import type { RunnerSettings } from '../settings.ts';
import { resolveInWorkdir, toDisplayPath } from '../tools/workdir.ts';
import { inWorkdir, type Workdir } from '../workdir/access.ts';
import { openJobFolder, type FolderConfig, type JobFolder } from './job-folder.ts';

export interface WorkerConfig extends FolderConfig {
  api: ApiClient;
  settings: RunnerSettings;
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
  workdir: Workdir,
  resumed: boolean,
): Promise<void> {
  for (const { id, name, kind } of job.files) {
    if (kind !== 'input') continue;
    if (await inWorkdir(workdir, 'exists', name)) {
      if (resumed) continue;
      throw new Error(`The workspace already has a file "${name}", which the upload would replace.`);
    }
    const blob = await api.request('GET /api/runner/runs/:id/files/:file', {
      params: { id: job.run_id, file: id },
    });
    await inWorkdir(workdir, 'createFile', name, Buffer.from(await blob.arrayBuffer()).toString('base64'));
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
  folder: JobFolder,
  lost: AbortSignal,
): Promise<{ success: boolean; summary: string }> {
  const signal = AbortSignal.any([config.signal, lost]);
  const handoff = job.kind === 'handoff';
  const { workdir, memoryFile } = folder;
  const savedMemory = handoff ? undefined : readText(memoryFile);
  const memory: RunnerMemory = savedMemory ? (JSON.parse(savedMemory) as RunnerMemory) : createMemory();
  const saveMemory = (): void => void (handoff || writeText(memoryFile, JSON.stringify(memory), 0o600));
  await downloadInputFiles(config.api, job, workdir, savedMemory !== undefined);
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
  const context = {
    ...workdir,
    session,
    task: describeTask(job, workdir.root),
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
  if (!handoff && isFinished(session.run)) await folder.remove();
  const closingText = formatEvent(event)
    .map(({ text }) => text)
    .join(' ')
    .slice(0, SUMMARY_CHARS);
  return { success: exit === EXIT_CODES.success, summary: handoff ? summary.trim() : closingText };
}

/** Works on a job and gives it back, whatever goes wrong. */
export async function processJob(config: WorkerConfig, job: RunnerJob): Promise<string> {
  const { lost, release } = keepLease(config.api, job);
  const work = async () => {
    const folder = openJobFolder(config, job.run_id);
    // An operation on the files must not hold up a runner that is asked to stop.
    config.signal.addEventListener('abort', folder.release);
    return workOnJob(config, job, folder, lost).finally(() => {
      config.signal.removeEventListener('abort', folder.release);
      folder.release();
    });
  };
  const body = await work().catch((error: unknown) => ({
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
