import { readText, writeText } from '@statewright/client';
import { ADMIN_TOKEN, issueKey, type Gateway } from '@statewright/gateway';

/** The key of the stack's own runner: the one in the file, or a new one if the store does not honour that. */
export async function ensureRunnerKey({ services }: Gateway, file: string): Promise<string> {
  const kept = readText(file)?.trim();
  if (kept && (await services.credentials.identify(kept))?.role === 'runner') return kept;
  const { key } = await issueKey(services, ADMIN_TOKEN, { name: 'Built-in runner', role: 'runner' });
  writeText(file, `${key}\n`, 0o600);
  return key;
}
