import { ApiError, type RunnerJob } from '@statewright/api';
import { errorMessage } from '@statewright/client';
import { setTimeout as sleep } from 'node:timers/promises';
import { listAvailableModels } from '../model/servers.ts';
import { isOutage } from '../session/gateway.ts';
import { processJob, type WorkerConfig } from './job.ts';

const RETRY_MS = 2000;
/** The gateway's limits on a runner's list of models. */
const MAX_MODELS = 200;
const MAX_NAME_CHARS = 200;

export interface ServeConfig extends WorkerConfig {
  name: string;
  /** With an agent key: the checkout whose handoffs it takes. */
  project?: string;
  /** How many jobs may use models at once. */
  jobs: number;
  say(message: string): void;
}

/** Retries while the gateway is down, and says so once. Resolves to undefined if the signal aborts first. */
export async function retryUntilGatewayAnswers<T>(
  { say, signal }: Pick<ServeConfig, 'say' | 'signal'>,
  request: () => Promise<T>,
): Promise<T | undefined> {
  for (let told = false; !signal.aborted; told = true) {
    try {
      return await request();
    } catch (error) {
      if (signal.aborted) break;
      if (error instanceof ApiError && !isOutage(error) && error.status < 429) throw error;
      if (!told) say(`${errorMessage(error)} Trying again until it answers.`);
      await sleep(RETRY_MS, undefined, { signal }).catch(() => {});
    }
  }
  return undefined;
}

async function takeJob({ api, name, project, settings, signal }: ServeConfig): Promise<RunnerJob | null> {
  // With no server it can still run echo.
  const available = await listAvailableModels(settings);
  const models = available.models.filter(({ length }) => length <= MAX_NAME_CHARS).slice(0, MAX_MODELS);
  const body = { name, project, models };
  return (await api.request('POST /api/runner/jobs/take', { body, signal })).job;
}

/** Takes jobs until it is stopped, or until the gateway refuses its key. */
export async function serveJobs(config: ServeConfig): Promise<void> {
  const running = new Set<Promise<void>>();
  const refused = new AbortController();
  const signal = AbortSignal.any([config.signal, refused.signal]);

  /** Resolves when the job ends or, in a folder of its own, when it first waits for a person. */
  const startJob = (job: RunnerJob): Promise<void> =>
    new Promise((free) => {
      const onEvent: WorkerConfig['onEvent'] = (_, event) => {
        config.onEvent(job, event);
        if (!config.workspace && (event.event === 'question' || event.event === 'approval_gate')) free();
      };
      const done = processJob({ ...config, signal, onEvent }, job).then((summary) => {
        config.say(`Run ${job.run_id}: ${summary.split('\n').at(-1)}`);
        running.delete(done);
        free();
      });
      running.add(done);
    });

  async function worker(): Promise<void> {
    while (!signal.aborted) {
      const job = await retryUntilGatewayAnswers({ ...config, signal }, () => takeJob({ ...config, signal }));
      if (job) await startJob(job);
    }
  }

  try {
    await Promise.all(Array.from({ length: config.jobs }, worker));
  } finally {
    refused.abort();
    await Promise.all(running);
  }
}
