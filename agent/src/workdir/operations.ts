// Everything that the runner does with a run's files, apart from running a command. For a confined run these are
// carried out inside its sandbox, so their arguments and results are JSON.
import {
  createContext,
  errorMessage,
  gatherFacts,
  gatherProjectCommands,
  readConfig,
  resolvePlace,
  toTreeContext,
} from '@statewright/client';
import { observeTrees, readCommandReport, saveUndoPlan, undoViolations } from '@statewright/client/tree';
import type { Call, Facts, Place } from '@statewright/engine/internal';
import type { UndoPlan } from '@statewright/engine/tree-facts';
import { existsSync, mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { LOCAL_TOOLS } from '../tools/index.ts';
import type { PreparedCall, ToolResult } from '../tools/tool.ts';
import {
  isWorkdirFile,
  listFiles,
  MAX_PROMPT_FILES,
  OutsideWorkdirError,
  resolveInWorkdir,
  toDisplayPath,
} from '../tools/workdir.ts';

/** A call as the engine is to judge it. With a `problem`, it cannot work. */
export interface InspectedCall {
  input: Call['input'];
  facts: Facts;
  problem?: { message: string; leavesWorkdir: boolean };
}

/** The first files of the working folder, as the model names them. */
export interface FileListing {
  files: string[];
  complete: boolean;
}

type ObserveRequest = Omit<Parameters<typeof observeTrees>[1], 'root'>;

export const createTreeContext = () => toTreeContext(createContext());

/** The working folder is the whole project, and there is no scratch space outside it. */
const resolveRunnerPlace = (root: string): Place => ({
  ...resolvePlace({ cwd: root }),
  root,
  worktrees: [],
  temp: [],
});

function prepareCall(root: string, { tool, input }: Call, declared?: string[]): PreparedCall {
  const local = LOCAL_TOOLS.find(({ spec }) => spec.name === tool);
  if (!local) throw new Error(`There is no tool "${tool}" here.`);
  return local.prepare(input, root, declared);
}

/** `declared` are the state's own commands. */
async function inspectCall(root: string, asked: Call, declared: string[]): Promise<InspectedCall> {
  const place = resolveRunnerPlace(root);
  let input: Call['input'];
  try {
    ({ input } = prepareCall(root, asked, declared));
  } catch (error) {
    const problem = { message: errorMessage(error), leavesWorkdir: error instanceof OutsideWorkdirError };
    return { input: asked.input, facts: place, problem };
  }
  const facts = gatherFacts({ tool: asked.tool, input }, place);
  if (typeof input.command !== 'string') return { input, facts };
  const project = await gatherProjectCommands(input.command, facts, readConfig(root).commands, process.env);
  return { input, facts: { ...facts, project } };
}

/** `judged` is the input that the engine allowed. Somebody else may have saved the file since. */
async function runFileTool(root: string, asked: Call, judged: Call['input']): Promise<ToolResult> {
  const prepared = prepareCall(root, asked);
  if (!isDeepStrictEqual(prepared.input, judged))
    throw new Error('The file has changed meanwhile. Read it again.');
  return prepared.run({});
}

export const WORKDIR_OPERATIONS = {
  inspectCall,
  runFileTool,

  listFiles(root: string): FileListing {
    const { files, complete } = listFiles(root, MAX_PROMPT_FILES);
    return { files: files.map((file) => toDisplayPath(root, file)), complete };
  },

  /** The plain names of those paths that are files in the working folder. */
  findFiles: (root: string, paths: string[]): string[] =>
    paths
      .filter((path) => isWorkdirFile(root, path))
      .map((path) => toDisplayPath(root, resolveInWorkdir(root, path))),

  /** In base64. Undefined for a file that is too large. */
  readFile(root: string, name: string, maxBytes: number): string | undefined {
    const path = resolveInWorkdir(root, name);
    return statSync(path).size <= maxBytes ? readFileSync(path, 'base64') : undefined;
  },

  exists: (root: string, name: string): boolean => existsSync(resolveInWorkdir(root, name)),

  createFile(root: string, name: string, base64: string): void {
    const path = resolveInWorkdir(root, name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, base64, { encoding: 'base64', flag: 'wx' });
  },

  readTestReport: (root: string, output: string, command: string) => readCommandReport(output, command, root),

  observeTrees: (root: string, request: ObserveRequest) =>
    observeTrees(createTreeContext(), { ...request, root }),

  saveUndoPlan: (root: string, runId: string, plan: UndoPlan): void =>
    saveUndoPlan(createTreeContext(), { runId, root }, plan),

  undo: (root: string, runId: string, plan: UndoPlan): Promise<string[]> =>
    undoViolations(createTreeContext(), { runId, root }, plan),
};

type Operations = typeof WORKDIR_OPERATIONS;

export type OperationName = keyof Operations;
export type OperationArguments<Name extends OperationName> =
  Parameters<Operations[Name]> extends [string, ...infer Rest] ? Rest : never;
export type OperationResult<Name extends OperationName> = Awaited<ReturnType<Operations[Name]>>;

export const performOperation = async (
  root: string,
  name: OperationName,
  args: unknown[],
): Promise<unknown> =>
  (WORKDIR_OPERATIONS[name] as (root: string, ...args: unknown[]) => unknown)(root, ...args);
