// What the kinds of server have in common when they fail.
import { collapseWhitespace, truncate } from '../text.ts';
import { KEY_VARIABLES, maskCredentials, toAuthorization } from './credentials.ts';
import { ModelError, type ModelServer } from './model.ts';

/** A large model on a CPU can take many minutes to its first token. */
export const IDLE_TIMEOUT_MS = 20 * 60_000;
/** For requests that run no model. */
export const LOOKUP_TIMEOUT_MS = 10_000;

export const BUSY_STATUSES = [408, 429, 502, 503, 504];

/** A server's own words, made fit to print and to log. */
export const quoteServer = (server: ModelServer, text: string): string =>
  truncate(collapseWhitespace(maskCredentials(server, text)), 300).replace(/\.$/, '');

export function createAccessError(server: ModelServer, said: string): ModelError {
  const sources = `${KEY_VARIABLES[server.kind]}, or user:password@ in its address`;
  return new ModelError(
    'fatal',
    `The server at ${server.url} refused access (${said}).`,
    toAuthorization(server)
      ? `Check its key in ${sources}.`
      : `Give its key in ${sources}. A key is sent only to an address in the runner's own flags, variables or --config.`,
  );
}
