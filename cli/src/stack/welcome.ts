import type { Gateway } from '@statewright/gateway';

/** What to do next. `dataDir` is absent in a container. */
export function formatWelcome({ services, setupUrl }: Gateway, dataDir?: string): string {
  const address = services.links.base;
  const isPrivate = /^(localhost|127\.|\[::1\])/.test(new URL(address).hostname);
  return [
    '',
    `Statewright is running at ${address}`,
    '',
    ...(setupUrl
      ? ['  1. Create the first admin. This link works once:', `     ${setupUrl}`]
      : ['  1. Open that address and sign in.']),
    '  2. Make a key there, then connect your agent with it:',
    `     npx -y ${services.links.client()} setup --url ${address}`,
    '  3. In Claude Code, type: /statewright start bugfix make the failing test pass',
    '',
    ...(isPrivate
      ? ['To open it to your team, set STATEWRIGHT_HOST=0.0.0.0 and STATEWRIGHT_PUBLIC_URL.']
      : []),
    ...(dataDir ? [`Its data is in ${dataDir}`, 'Press Ctrl-C to stop.'] : []),
  ].join('\n');
}
