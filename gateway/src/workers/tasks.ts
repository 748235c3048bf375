// All that a worker thread can do. Arguments and results are copied between threads, so they are plain data.
import { toActionRequest } from '@statewright/api';
import {
  compile,
  hashDefinition,
  validate,
  type ChildDefinitions,
  type Definition,
  type Input,
  type Run,
  type Workflow,
} from '@statewright/engine/internal';
import { LRUCache } from 'lru-cache';
import type { HttpError } from '../errors.ts';
import { takeMaskedStep } from '../masking/masked-step.ts';
import { createRedactor } from '../masking/redactor.ts';
import { buildRunReport } from '../runs/report.ts';
import { Store, type PocketBaseAddress } from '../store/index.ts';
import { parseDefinition } from '../workflows/file.ts';
import { computeWorkflowStats } from '../workflows/stats.ts';

export interface WorkerSettings {
  pocketbase: PocketBaseAddress;
  knownSecrets: string[];
}

/** A compiled workflow holds functions, so a worker compiles its own. */
export interface WorkflowSource {
  hash: string;
  definition: Definition;
  children: ChildDefinitions;
}

export function createTasks({ pocketbase, knownSecrets }: WorkerSettings) {
  const store = new Store(pocketbase);
  const redact = createRedactor(knownSecrets);
  const compiled = new LRUCache<string, Workflow, WorkflowSource>({
    max: 4,
    memoMethod: (_hash, _stale, { context }) => compile(context.definition, context.children),
  });
  const getCompiled = (source: WorkflowSource) => compiled.memo(source.hash, { context: source });

  return {
    parseDefinition,
    hashDefinition,
    validate,
    toActionRequest,
    takeStep(source: WorkflowSource, run: Run, real: Input) {
      const { input, result } = takeMaskedStep(redact, getCompiled(source), run, real);
      return { input, result, isRunUnchanged: result.run === run };
    },
    buildRunReport: (source: WorkflowSource, runId: string) =>
      buildRunReport(store, getCompiled(source), runId),
    computeWorkflowStats: (workflow: string) => computeWorkflowStats(store, workflow),
  };
}

export type Tasks = ReturnType<typeof createTasks>;
export type TaskName = keyof Tasks;
export type TaskReply = { value: unknown } | Pick<HttpError, 'status' | 'code' | 'message' | 'details'>;
