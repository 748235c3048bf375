import { session } from '../shell/session.svelte.ts';

const gatewayUrl = () => session.me?.gateway.url ?? '';

/** What a person pastes into a terminal. The gateway serves the client, so it needs no checkout. */
export const formatClientCommand = (...words: string[]): string =>
  ['npx -y', session.me?.gateway.client, ...words].filter(Boolean).join(' ');

export const formatSetupCommand = (code: string, host = ''): string =>
  formatClientCommand('setup', host, '--url', gatewayUrl(), '--code', code);
