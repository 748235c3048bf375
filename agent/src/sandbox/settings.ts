import { resolve } from 'node:path';
import { UsageError } from '../errors.ts';
import { LAUNCHERS, type SandboxKind } from './launchers.ts';

/** Set by whoever starts the runner. No workflow can change them. */
export interface SandboxSettings {
  /** The means to try, in order. */
  kinds: SandboxKind[];
  network: boolean;
  /** More files and folders that may be read. */
  paths: string[];
  /** More of the runner's variables that commands get. */
  variables: string[];
}

const splitList = (text = ''): string[] => text.split(',').flatMap((item) => item.trim() || []);

function readChoice(env: NodeJS.ProcessEnv, name: string, choices: string[]): string | undefined {
  const value = env[name]?.trim() || undefined;
  if (value === undefined || choices.includes(value)) return value;
  throw new UsageError(`${name} must be one of ${choices.join(', ')}, not "${value}".`);
}

/** Undefined if the sandbox is switched off. */
export function readSandboxSettings(env: NodeJS.ProcessEnv): SandboxSettings | undefined {
  const kind = readChoice(env, 'STATEWRIGHT_SANDBOX', [...Object.keys(LAUNCHERS), 'off']);
  if (kind === 'off') return undefined;
  const usual: SandboxKind[] = process.platform === 'darwin' ? ['seatbelt'] : ['bubblewrap', 'landlock'];
  return {
    kinds: kind ? [kind as SandboxKind] : usual,
    network: readChoice(env, 'STATEWRIGHT_SANDBOX_NETWORK', ['on', 'off']) === 'on',
    paths: splitList(env.STATEWRIGHT_SANDBOX_READ).map((path) => resolve(path)),
    variables: splitList(env.STATEWRIGHT_SANDBOX_ENV),
  };
}
