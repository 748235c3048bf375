import type { CurrentCredential } from '@statewright/api';
import { currentMachine, gatewayTimeoutMs, requestJson, type Credentials } from '@statewright/client';

/** Whose key this is. Throws unless the gateway takes it as an agent key, the only kind that an agent may hold. */
export async function identifyAgentKey(credentials: Credentials): Promise<CurrentCredential> {
  const me = (await requestJson(credentials, {
    method: 'GET',
    path: '/api/me',
    timeout: gatewayTimeoutMs(currentMachine()),
  })) as CurrentCredential;
  if (me.kind === 'key' && me.role === 'agent') return me;
  throw new Error(
    `That credential has the role "${me.role}". Make an agent key in the editor, and use that.`,
  );
}

/** How to get the gateway's own client, if this is another. Its address is ours, since the public one may be out of reach. */
export function findUpdateCommand({ url }: Credentials, { gateway }: CurrentCredential): string | undefined {
  // A gateway of 0.1.0 may name none.
  const file = (gateway.client as string | undefined)?.split('/').at(-1);
  return file && file !== `client-${process.env.STATEWRIGHT_BUILD}.tgz`
    ? `npx -y ${url}/${file} setup`
    : undefined;
}
