import { expect, it } from 'vitest';
import { PASSWORD } from '../testing/index.ts';
import { sharedGateway } from '../testing/shared.ts';
import { restoreBackup } from './restore.ts';

const team = sharedGateway();

it('does not bring back access that was taken away after the backup', { timeout: 180_000 }, async () => {
  const [admin, leaver, member] = [
    await team.makeUser('admin'),
    await team.makeUser('admin'),
    await team.makeUser(),
  ];
  const [revoked, kept] = await Promise.all(
    ['old', 'kept'].map((name) => admin.api.request('POST /api/keys', { body: { name } })),
  );
  const { name } = await team.admin.request('POST /api/backups');
  const archive = await team.admin.request('GET /api/backups/:name', { params: { name } });
  await team.admin.request('DELETE /api/keys/:id', { params: { id: revoked.id } });
  await team.admin.request('PATCH /api/users/:id', {
    params: { id: leaver.user.id },
    body: { disabled: true },
  });
  await member.api.request('POST /api/sign-out');

  await team.restart(() => restoreBackup(team.pocketbase, archive, { replace: true }));
  const statuses = [revoked.key, leaver.token, member.token, kept.key, admin.token].map(
    async (token) => (await team.http('GET', '/api/me', token)).status,
  );
  expect(await Promise.all(statuses)).toEqual([401, 401, 401, 200, 200]);
  const signIn = await team.http('POST', '/api/sign-in', '', {
    email: leaver.user.email,
    password: PASSWORD,
  });
  expect(signIn.status).toBe(403);
});
