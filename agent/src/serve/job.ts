import { ApiError, type ApiClient, type RunnerJob } from '@statewright/api';
import { errorMessage, readText, writeText } from '@statewright/client';
import { isFinished } from '@statewright/engine/internal';
import { existsSync, mkdirSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { emitter, type AgentEvent } from '../events.ts';
import { linesOf } from '../lines.ts';
import { begin, closing, EXIT, settle } from '../loop/conclude.ts';
import { newMemory, type Memory } from '../loop/conversation.ts';
import { drive } from '../loop/drive.ts';
import { visitOf } from '../loop/work.ts';
import { ECHO } from '../model/echo.ts';
import { GatewaySession } from '../session/gateway.ts';
import type { Settings } from '../settings.ts';
import { inside, shown } from '../tools/workdir.ts';

export interface Post {
  api: ApiClient;
  settings: Settings;
  /** The one folder in which all jobs work. Without it each run gets its own under `scratch`. */
  workspace?: string;
  scratch: string;
  signal: AbortSignal;
  onEvent(job: RunnerJob, event: AgentEvent): void;
}

const SUMMARY_CHARS = 3000;

/** Keeps the job's lease. The signal aborts if the job is lost all the same, as when a person stops the run. */
function lease(api: ApiClient, { job_id, lease_seconds }: RunnerJob): { lost: AbortSignal; release(): void } {
  const lost = new AbortController();
  const beat = (): unknown =>
    api.request('POST /api/runner/jobs/:id/heartbeat', { params: { id: job_id } }).catch((error: unknown) => {
      if (error instanceof ApiError && error.status >= 400 && error.status < 429) lost.abort();
    });
  const timer = setInterval(beat, Math.min((lease_seconds * 1000) / 4, 5000));
  return { lost: lost.signal, release: () => clearInterval(timer) };
}

/** A run that comes back after a pause keeps the files that it has. */
async function fetchInputs(api: ApiClient, job: RunnerJob, root: string, again: boolean): Promise<void> {
  for (const { id, name, kind } of job.files) {
    const path = inside(root, name);
    if (kind !== 'input' || (again && existsSync(path))) continue;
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
function taskOf({ task, workdir }: RunnerJob, root: string): string | undefined {
  const folder = workdir ? shown(root, inside(root, workdir)) : '.';
  return [task, folder !== '.' && `Work in the folder "${folder}".`].filter(Boolean).join('\n') || undefined;
}

async function work(
  post: Post,
  job: RunnerJob,
  lost: AbortSignal,
): Promise<{ success: boolean; summary: string }> {
  const handoff = job.kind === 'handoff';
  const own = join(post.scratch, encodeURIComponent(job.run_id));
  if (!post.workspace) mkdirSync(own, { recursive: true, mode: 0o700 });
  const root = realpathSync(post.workspace ?? own);
  const kept = handoff ? undefined : readText(`${own}.json`);
  const memory: Memory = kept ? (JSON.parse(kept) as Memory) : newMemory();
  const keep = (): void => void (handoff || writeText(`${own}.json`, JSON.stringify(memory), 0o600));
  await fetchInputs(post.api, job, root, kept !== undefined);
  keep();

  const session = await GatewaySession.attach(post.api, job);
  let summary = '';
  const emit = emitter((event) => {
    session.record(event);
    post.onEvent(job, event);
    summary = [summary, ...linesOf(event).map(({ text }) => text)].join('\n').slice(-SUMMARY_CHARS);
    if (/^(step_started|approval_gate|question)$/.test(event.event)) keep();
  });
  const model = job.run.draft ? ECHO : job.model;
  const settings = model ? { ...post.settings, model, onlyModel: true } : post.settings;
  const signal = AbortSignal.any([post.signal, lost]);
  const driven = {
    session,
    root,
    task: taskOf(job, root),
    settings,
    memory,
    emit,
    signal,
    wait: !handoff,
    onlyVisit: handoff ? visitOf(session) : undefined,
  };
  begin(driven);
  const ending = await drive(driven);
  // A handed-off state belongs to the agent's run, which goes on however the state went.
  if (!handoff && (ending.kind === 'over' || !lost.aborted)) await settle(driven, ending);
  const { event, exit } = closing(driven, ending);
  emit(event);
  if (!lost.aborted || ending.kind === 'over') await session.flush();
  if (!handoff && isFinished(session.run))
    for (const path of [own, `${own}.json`]) rmSync(path, { recursive: true, force: true });
  const closingText = linesOf(event)
    .map(({ text }) => text)
    .join(' ')
    .slice(0, SUMMARY_CHARS);
  return { success: exit === EXIT.success, summary: handoff ? summary.trim() : closingText };
}

/** Works on a job and gives it back, whatever goes wrong. */
export async function doJob(post: Post, job: RunnerJob): Promise<string> {
  const { lost, release } = lease(post.api, job);
  const body = await work(post, job, lost).catch((error: unknown) => ({
    success: false,
    summary: errorMessage(error).slice(0, SUMMARY_CHARS),
  }));
  release();
  // If the gateway misses this, the lease runs out to the same effect.
  await post.api
    .request('POST /api/runner/jobs/:id/finish', { params: { id: job.job_id }, body })
    .catch(() => {});
  return body.summary;
}
