/** What a person pastes into a terminal. The gateway serves the client, so it needs no checkout. */
export const setupCommand = (url: string, key: string, host = ''): string =>
  ['npx -y', `${url}/client.tgz`, 'setup', host, '--url', url, '--key', key].filter(Boolean).join(' ');
