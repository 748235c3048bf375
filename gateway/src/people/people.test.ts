import { describe, expect, it } from 'vitest';
import { Store } from '../store/index.ts';
import { PASSWORD } from '../testing/index.ts';
import { sharedGateway } from '../testing/shared.ts';
import { invitationTable, userTable } from './tables.ts';

const team = sharedGateway();

const accept = (token, more = {}) =>
  team.as().request('POST /api/invitations/accept', { body: { token, password: PASSWORD, ...more } });
const signIn = (email, password = PASSWORD) =>
  team.as().request('POST /api/sign-in', { body: { email, password } });
const statusAs = async (token) => (await team.http('GET', '/api/me', token)).status;
const change = (id, body) => team.admin.request('PATCH /api/users/:id', { params: { id }, body });

describe('first start', () => {
  it('makes one admin from the latest link, once', async () => {
    const stale = team.gateway.setupUrl.split('#')[1];
    await team.restart();
    const token = team.gateway.setupUrl.split('#')[1];
    await expect(accept(stale, { email: 'a@example.com' })).rejects.toMatchObject({ code: 'link_invalid' });
    await expect(accept(token, { email: 'a@example.com', password: 'short' })).rejects.toMatchObject({
      status: 400,
    });
    expect(await team.as().request('GET /api/setup')).toEqual({ needed: true });

    const tries = await Promise.allSettled(
      [' Admin@Example.com', 'admin@example.com'].map((email) => accept(token, { email })),
    );
    expect(tries.map(({ status }) => status).sort()).toEqual(['fulfilled', 'rejected']);
    const { user } = await signIn('ADMIN@example.com');
    expect(user).toMatchObject({ email: 'admin@example.com', role: 'admin' });
    await expect(change(user.id, { role: 'member' })).rejects.toThrow('only admin');
    await team.restart();
    expect(team.gateway.setupUrl).toBeUndefined();
  });
});

describe('a user', () => {
  it('signs out of one sign-in and keeps the others', async () => {
    const { user, token, api } = await team.makeUser();
    const other = await signIn(user.email);
    await api.request('POST /api/sign-out');
    expect([await statusAs(token), await statusAs(other.token)]).toEqual([401, 200]);
  });

  it('gets a new password from a reset link, which ends every sign-in', async () => {
    const { user, token } = await team.makeUser();
    const link = await team.admin.request('POST /api/users/:id/reset', { params: { id: user.id } });
    expect(
      await team.as().request('POST /api/invitations/inspect', { body: { token: link.token } }),
    ).toMatchObject({ kind: 'reset', email: user.email });
    await accept(link.token, { password: 'a différent pass phrase' });
    expect(await statusAs(token)).toBe(401);
    await expect(signIn(user.email)).rejects.toMatchObject({ status: 401 });
    expect((await signIn(user.email, 'a différent pass phrase')).user.id).toBe(user.id);
  });

  it('changes their password only with the current one', async () => {
    const { api, token } = await team.makeUser();
    const attempt = (current) =>
      api.request('POST /api/me/password', { body: { current, password: 'another password' } });
    await expect(attempt('a guess')).rejects.toMatchObject({ code: 'wrong_password' });
    const renewed = await attempt(PASSWORD);
    expect([await statusAs(token), await statusAs(renewed.token)]).toEqual([401, 200]);
  });

  it('loses their sign-ins and keys on being disabled', async () => {
    const { user, token, api } = await team.makeUser();
    const key = await team.makeKey('agent', {}, api);
    expect(await statusAs(key)).toBe(200);
    await change(user.id, { disabled: true });
    expect([await statusAs(token), await statusAs(key)]).toEqual([401, 401]);
    await expect(signIn(user.email)).rejects.toMatchObject({ status: 403 });
  });

  it('cannot be guessed at more than ten times a minute', async () => {
    const { user } = await team.makeUser();
    const guesses = await Promise.all(
      Array.from({ length: 14 }, () => signIn(user.email, 'a guess').catch(({ status }) => status)),
    );
    expect(guesses.sort()).toEqual([...Array(10).fill(401), ...Array(4).fill(429)]);
  });

  it('cannot join by an invitation that was withdrawn, or be invited twice', async () => {
    const invite = (email) => team.admin.request('POST /api/invitations', { body: { email } });
    const { id, token } = await invite('new@example.com');
    await team.admin.request('DELETE /api/invitations/:id', { params: { id } });
    await expect(accept(token)).rejects.toMatchObject({ status: 404 });
    await expect(invite((await team.makeUser()).user.email)).rejects.toMatchObject({ status: 409 });
  });

  it('is refused an email that the store would not take', async () => {
    await expect(
      team.admin.request('POST /api/invitations', { body: { email: 'admin@localhost' } }),
    ).rejects.toMatchObject({ status: 400 });
  });
});

describe('what an admin made', () => {
  const resetLink = (api, id) => api.request('POST /api/users/:id/reset', { params: { id } });

  it.each([{ disabled: true }, { role: 'member' }])('ends for good when they get %j', async (loss) => {
    const [admin, other] = [await team.makeUser('admin'), await team.makeUser()];
    const invite = (api, email) => api.request('POST /api/invitations', { body: { email, role: 'admin' } });
    const links = [
      await invite(admin.api, `a-${admin.user.email}`),
      await resetLink(admin.api, other.user.id),
    ];
    const unrelated = await invite(team.admin, `b-${admin.user.email}`);
    const keys = await Promise.all(
      ['approver', 'runner', 'agent'].map((role) => team.makeKey(role, {}, admin.api)),
    );

    await change(admin.user.id, loss);
    await change(admin.user.id, { disabled: false, role: 'admin' });
    for (const { token } of links)
      await expect(accept(token)).rejects.toMatchObject({ code: 'link_invalid' });
    expect(await Promise.all(keys.map(statusAs))).toEqual([401, 401, loss.disabled ? 401 : 200]);
    expect((await accept(unrelated.token)).user.role).toBe('admin');
  });

  it('ends at the upgrade if they lost their rights under version 0.1.0, and otherwise when they do', async () => {
    const [former, present] = [await team.makeUser('admin'), await team.makeUser('admin')];
    const invite = ({ api, user }) =>
      api.request('POST /api/invitations', { body: { email: `of-${user.email}` } });
    const links = [await invite(former), await invite(present)];
    const key = await team.makeKey('approver', {}, former.api);

    // As that version left them: links name no maker, and a demotion ended nothing.
    const store = new Store(team.pocketbase);
    const stored = await store.all(invitationTable);
    await store.commit(
      userTable.update({ ...former.user, role: 'member' }),
      ...stored.map(({ issuer, ...link }) => invitationTable.update(link)),
    );
    const query = "DELETE FROM _migrations WHERE file LIKE '%link_issuers%'";
    await store.connection.send('/api/sql', { method: 'POST', body: { query } });
    await team.withoutStore(async () => {});

    const inspect = async ({ token }) =>
      (await team.http('POST', '/api/invitations/inspect', '', { token })).status;
    expect([await statusAs(key), await inspect(links[0]), await inspect(links[1])]).toEqual([401, 404, 200]);
    await change(present.user.id, { role: 'member' });
    expect(await inspect(links[1])).toBe(404);
  });

  it('includes nothing that they asked for while being disabled', async () => {
    const { user, api } = await team.makeUser('admin');
    const asked = Array.from({ length: 10 }, () => team.makeKey('approver', {}, api).catch(() => 'refused'));
    await change(user.id, { disabled: true });
    for (const key of await Promise.all(asked)) expect(await statusAs(key)).toBe(401);
  });

  it('is no password link any more after a password change, or after Disable and Enable', async () => {
    const { user, api } = await team.makeUser();
    const first = await resetLink(team.admin, user.id);
    await api.request('POST /api/me/password', { body: { current: PASSWORD, password: 'another password' } });
    await expect(accept(first.token)).rejects.toMatchObject({ code: 'link_invalid' });
    const second = await resetLink(team.admin, user.id);
    await change(user.id, { disabled: true });
    await change(user.id, { disabled: false });
    await expect(accept(second.token)).rejects.toMatchObject({ code: 'link_invalid' });
  });
});

describe('a key', () => {
  it('is shown once, says when its hook was heard, and is revoked at once', async () => {
    const { api, user } = await team.makeUser();
    const { id, key } = await api.request('POST /api/keys', { body: { name: 'laptop' } });
    const listed = async () => api.all('GET /api/keys');
    expect(await listed()).toMatchObject([{ id, owner: { id: user.id }, last_hook_at: null }]);
    await (await team.agent(key)).hook({ event: 'start' });
    expect(await listed()).toMatchObject([{ last_hook_at: expect.any(String), last_host: 'test' }]);
    expect(JSON.stringify(await listed())).not.toMatch(/[0-9a-f]{40}/);

    await api.request('DELETE /api/keys/:id', { params: { id } });
    expect(await statusAs(key)).toBe(401);
    const record = await team.admin.all('GET /api/audit');
    expect(record.slice(0, 2)).toMatchObject(
      ['key.revoked', 'key.created'].map((action) => ({ action, subject: 'laptop', by: { id: user.id } })),
    );
  });

  it('is pinned only to a published workflow, and only as an agent key', async () => {
    await expect(team.makeKey('agent', { workflow: 'nowhere' })).rejects.toMatchObject({ status: 404 });
    await expect(team.makeKey('approver', { workflow: 'bugfix' })).rejects.toMatchObject({ status: 400 });
  });
});
