import { randomBytes } from 'node:crypto';

/** Invites a member and signs them in. */
export async function addMember(gateway) {
  const email = `member-${randomBytes(3).toString('hex')}@example.com`;
  const password = 'pässword with spaces';
  const invitation = await gateway.api('POST', '/api/invitations', { email });
  const { token } = await gateway.api(
    'POST',
    '/api/invitations/accept',
    { token: invitation.token, password },
    '',
  );
  return { email, password, token };
}
