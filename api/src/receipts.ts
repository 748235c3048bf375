// The fixed parts of a receipt, for whoever makes or checks one. The hook loads this, so it has no dependencies.
export const STATEMENT_TYPE = 'https://in-toto.io/Statement/v1';
export const PREDICATE_TYPE = 'urn:statewright:receipt:v1';
export const PAYLOAD_TYPE = 'application/vnd.in-toto+json';

export const MAX_MANIFEST_FILES = 1000;

/** What DSSE signs: the payload behind its type and both lengths, so that it cannot pass for another kind of message. */
export function encodeForSigning(payload: Uint8Array): Uint8Array {
  const header = new TextEncoder().encode(`DSSEv1 ${PAYLOAD_TYPE.length} ${PAYLOAD_TYPE} ${payload.length} `);
  const message = new Uint8Array(header.length + payload.length);
  message.set(header);
  message.set(payload, header.length);
  return message;
}

/** One spelling for every address of a repository: its host and path, with no scheme, credentials, port or `.git`. */
export function normalizeRemote(address: string): string {
  const [, host = '', path = address] =
    /^[\w+.-]+:\/\/(?:.*@)?(\[[^\]]*\]|[^/:]*)(?::\d*)?(\/[^?#]*)?/.exec(address) ??
    /^(?:[^/]*@)?([^/:]{2,}):(.*)/.exec(address) ??
    [];
  const bare = path.replace(/\/+$/, '').replace(/\/?\.git$/, '');
  return host ? `${host}/${bare.replace(/^\/+/, '')}`.toLowerCase() : bare;
}
