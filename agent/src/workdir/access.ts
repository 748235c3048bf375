// The loop's only way to a run's files and commands, so that nothing bypasses the run's sandbox.
import type { Call, CommandEnvironment } from '@statewright/engine/internal';
import type { RunSandbox } from '../sandbox/run-sandbox.ts';
import type { MissingSandbox } from '../sandbox/sandbox.ts';
import { bashTool } from '../tools/bash.ts';
import type { ToolResult } from '../tools/tool.ts';
import {
  performOperation,
  type OperationArguments,
  type OperationName,
  type OperationResult,
} from './operations.ts';

export interface Workdir {
  /** The working folder's real path. */
  root: string;
  /** Absent for a run that has the runner's own rights, as one in the user's checkout does. */
  sandbox?: RunSandbox | MissingSandbox;
}

/** Why no program may be started for this run, if that is so. */
export const findSandboxProblem = ({ sandbox }: Workdir): string | undefined =>
  sandbox && 'problem' in sandbox ? sandbox.problem : undefined;

export function inWorkdir<Name extends OperationName>(
  { root, sandbox }: Workdir,
  name: Name,
  ...args: OperationArguments<Name>
): Promise<OperationResult<Name>> {
  const result =
    sandbox && 'perform' in sandbox ? sandbox.perform(name, args) : performOperation(root, name, args);
  return result as Promise<OperationResult<Name>>;
}

/** `declared` are the state's own commands. */
export async function runBash(
  { root, sandbox }: Workdir,
  input: Call['input'],
  { declared, env, signal }: { declared: string[]; env?: CommandEnvironment; signal: AbortSignal },
): Promise<ToolResult> {
  if (sandbox && 'problem' in sandbox) throw new Error(sandbox.problem);
  return bashTool.prepare(input, root, declared).run({ env, signal, launch: sandbox?.launchCommand(env) });
}
