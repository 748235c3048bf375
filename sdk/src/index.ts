import { requireFolder } from '@statewright/agent/files';
import { isWorkflowFileName } from '@statewright/agent/workflow-source';
import { GatewayBackend } from './backends/gateway.ts';
import { LocalBackend } from './backends/local.ts';
import { RunSession } from './session.ts';
import type { Session, SessionOptions } from './types.ts';

export type * from './types.ts';

/** An option that would have no effect is an error, since its author counts on it. */
function refuseOptions(options: SessionOptions, names: (keyof SessionOptions)[], reason: string): void {
  const given = names.find((name) => options[name]);
  if (given) throw new Error(`The option "${given}" cannot be used with "${options.workflow}": ${reason}`);
}

async function openBackend(options: SessionOptions) {
  if (options.gateway === false || isWorkflowFileName(options.workflow)) {
    refuseOptions(options, ['gateway', 'runId'], 'it runs in this process. Publish it, and give its name.');
    return LocalBackend.open(options);
  }
  refuseOptions(options, ['onApproval', 'onQuestion'], 'it runs at the gateway, where people decide.');
  return new GatewayBackend(options);
}

/** Starts a run. Throws if it cannot, so that no agent works without one. */
export async function openSession(options: SessionOptions): Promise<Session> {
  if (typeof options?.workflow !== 'string' || options.workflow === '')
    throw new Error('openSession needs { workflow }: a workflow file, or the name of a workflow.');
  const cwd = requireFolder(options.cwd ?? process.cwd());
  return RunSession.open(await openBackend(options), { ...options, cwd });
}
