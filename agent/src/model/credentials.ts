import type { ModelServer, ServerKind } from './model.ts';

export const KEY_VARIABLES = { ollama: 'OLLAMA_API_KEY', openai: 'OPENAI_API_KEY' } satisfies Record<
  ServerKind,
  string
>;
const ADDRESS_VARIABLES = ['OLLAMA_URL', 'OLLAMA_HOST', 'OPENAI_URL'];

/** Patterns of the variables that hold a model server's key or password. */
export const listCredentialVariables = (): string[] => [
  ...Object.values(KEY_VARIABLES).map((name) => `${name}*`),
  ...ADDRESS_VARIABLES.filter((name) => process.env[name]?.includes('@')),
];

const toBase64 = (text: string): string => Buffer.from(text).toString('base64');

export const toAuthorization = ({ login, key }: ModelServer): string | undefined =>
  login ? `Basic ${toBase64(login)}` : key && `Bearer ${key}`;

/** Some servers and proxies quote the credentials in their errors, which are printed and logged. */
export function maskCredentials({ login = '', key = '' }: ModelServer, text: string): string {
  const password = login.slice(login.indexOf(':') + 1);
  return [key, toBase64(login), login, password]
    .filter(Boolean)
    .reduce((masked, secret) => masked.replaceAll(secret, '[hidden]'), text);
}
