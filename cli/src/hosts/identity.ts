import type { Me } from '@statewright/api';
import { deadline, request, type Credentials } from '@statewright/client';

/** Whose key this is. Throws unless the gateway takes it as an agent key, the only kind that an agent may hold. */
export async function identify(credentials: Credentials): Promise<Me> {
  const me = (await request(credentials, { method: 'GET', path: '/api/me', timeout: deadline(true) })) as Me;
  if (me.kind === 'key' && me.role === 'agent') return me;
  throw new Error(
    `That credential has the role "${me.role}". Make an agent key in the editor, and use that.`,
  );
}
