import { Links } from '../links.ts';
import { auditWrite, SYSTEM } from '../people/audit.ts';
import { issueInvitation } from '../people/invitations.ts';
import { userTable } from '../people/tables.ts';
import { Store, type PocketBaseAddress } from '../store/index.ts';

/** Makes a password link with no sign-in, for whoever can reach the store. A running gateway accepts it at once. */
export async function issueRecoveryLink(
  address: PocketBaseAddress,
  email: string,
  gatewayUrl: string,
): Promise<string> {
  const store = new Store(address);
  const user = await store.first(userTable, [['email', '=', email.trim().toLowerCase()]]);
  if (!user || user.disabled) {
    const admins = (await store.all(userTable, [['role', '=', 'admin']])).filter(({ disabled }) => !disabled);
    const next =
      admins.length > 0
        ? `The admins are: ${admins.map((admin) => admin.email).join(', ')}.`
        : 'There is no admin yet: the gateway prints a link for the first one when it starts.';
    throw new Error(`${email} has ${user ? 'a disabled' : 'no'} account. ${next}`);
  }
  const { url } = await issueInvitation(
    { store, links: new Links(() => gatewayUrl.replace(/\/+$/, '')) },
    { kind: 'reset', email: user.email, role: user.role, user: user.id, issuer: SYSTEM.id },
    auditWrite(SYSTEM, 'user.reset_issued', user.email, { from: 'statewright reset-password' }),
  );
  return url;
}
