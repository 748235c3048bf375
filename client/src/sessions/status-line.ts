import type { SessionCache } from './store.ts';

/** Where a session stands, in a few words; empty when no workflow governs it. */
export function formatStatusLine({ governed, run }: Pick<SessionCache, 'governed' | 'run'>): string {
  if (!governed || !run) return '';
  const calls = run.max_iterations === null ? '' : ` ${run.iteration}/${run.max_iterations}`;
  const status = run.status === 'active' ? '' : ` (${run.status})`;
  return `${run.workflow} › ${run.state}${calls}${status}`.replace(/\p{Cc}/gu, ' ');
}
