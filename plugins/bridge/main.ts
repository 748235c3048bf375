import { findHookHost } from '../hook-hosts.ts';
import { serveBridge } from './serve.ts';

/** `statewright-hook mcp`, whose one option is `--bare` or a host's name. */
export function main(option: string | undefined): Promise<void> {
  const bare = option === '--bare';
  return serveBridge({ bare, host: option && !bare ? findHookHost(option) : undefined });
}
