import { beforeAll, describe, expect, it } from 'vitest';
import { sharedGateway } from '../testing/shared.ts';
import { single } from '../testing/workflows.ts';

const team = sharedGateway();

// Written out apart from the route table, so that changing a right takes a change here too.
const RIGHTS = {
  'nobody revoked agent runner approver ci metrics member admin': `
    GET /health, GET /api/openapi.json, GET /api/schema.json, GET /api/setup, GET /api/receipt-keys, POST /api/sign-in,
    POST /api/invitations/inspect, POST /api/invitations/accept, POST /api/setup-codes/redeem`,
  'agent runner approver ci metrics member admin': 'GET /api/me',
  'metrics admin': 'GET /metrics',
  agent: 'POST /api/hook, POST /api/runner/runs',
  'agent runner': `
    POST /mcp, GET /api/runner/runs/{id}, GET /api/runner/runs/{id}/report, POST /api/runner/runs/{id}/inputs,
    POST /api/runner/runs/{id}/events, POST /api/runner/runs/{id}/files, GET /api/runner/runs/{id}/files/{file},
    POST /api/runner/jobs/take, POST /api/runner/jobs/{id}/heartbeat, POST /api/runner/jobs/{id}/finish`,
  'agent ci member admin': `
    GET /api/templates, GET /api/workflows, GET /api/workflows/{name}, PUT /api/workflows/{name},
    GET /api/workflows/{name}/versions, GET /api/receipts, GET /api/runs/{id}/receipt`,
  'ci member admin': `
    POST /api/workflows/{name}/publish, GET /api/runs, GET /api/runs/{id}, GET /api/runs/{id}/definition,
    GET /api/runs/{id}/events, GET /api/runs/{id}/report, GET /api/runs/{id}/diff, GET /api/runs/{id}/files/{file},
    GET /api/run-filters, GET /api/insights`,
  'approver member admin':
    'GET /api/approvals, GET /api/approvals/{id}, GET /api/approvals/{id}/diff, POST /api/approval-callback',
  'member admin': `
    POST /api/me/password, GET /api/keys, POST /api/keys, GET /api/keys/{id}, DELETE /api/keys/{id},
    PATCH /api/workflows/{name}, POST /api/workflows/{name}/restore, GET /api/workflows/{name}/stats,
    POST /api/runs, POST /api/runs/{id}/stop, POST /api/runs/{id}/resume, POST /api/runs/{id}/allow-once,
    POST /api/runs/{id}/answer, GET /api/runners, GET /api/stream, GET /api/tools,
    DELETE /api/runs/{id}/allow-once/{seq}, POST /api/setup-codes, POST /api/sign-out`,
  admin: `
    POST /api/receipt-keys,
    GET /api/users, PATCH /api/users/{id}, POST /api/users/{id}/reset, GET /api/invitations, POST /api/invitations,
    DELETE /api/invitations/{id}, GET /api/audit, GET /api/upstreams, PUT /api/upstreams/{name},
    DELETE /api/upstreams/{name}, GET /api/webhooks, POST /api/webhooks, PUT /api/webhooks/{id},
    DELETE /api/webhooks/{id}, POST /api/webhooks/{id}/test, GET /api/webhooks/{id}/deliveries, GET /api/backups,
    POST /api/webhooks/{id}/rotate-secret, POST /api/webhooks/{id}/deliveries/{delivery}/resend,
    POST /api/backups, GET /api/backups/{name}, DELETE /api/backups/{name}`,
};
const expected = Object.fromEntries(
  Object.entries(RIGHTS).flatMap(([who, routes]) => routes.split(',').map((route) => [route.trim(), who])),
);

async function statusOf(route, token) {
  const [method, path] = route.split(' ');
  const response = await fetch(team.url + path.replace(/\{\w+\}/g, 'none'), {
    method,
    headers: token ? { authorization: `Bearer ${token}` } : {},
  });
  await response.body?.cancel();
  return response.status;
}

describe('every route in the OpenAPI document', () => {
  let routes;
  let tokens;
  beforeAll(async () => {
    const { paths } = await team.as().request('GET /api/openapi.json');
    const all = Object.entries(paths).flatMap(([path, methods]) =>
      Object.keys(methods).map((method) => `${method.toUpperCase()} ${path}`),
    );
    routes = [
      ...all.filter((route) => !route.includes('sign-out')),
      ...all.filter((route) => route.includes('sign-out')),
    ];
    const revoked = await team.admin.request('POST /api/keys', { body: { name: 'old' } });
    await team.admin.request('DELETE /api/keys/:id', { params: { id: revoked.id } });
    tokens = { nobody: undefined, revoked: revoked.key };
    for (const role of ['agent', 'runner', 'approver', 'ci', 'metrics'])
      tokens[role] = await team.makeKey(role);
    for (const role of ['member', 'admin']) tokens[role] = (await team.makeUser(role)).token;
  });

  it('lets in exactly those who have the right, and never fails', async () => {
    const found = {};
    for (const route of routes) {
      const admitted = [];
      for (const [who, token] of Object.entries(tokens)) {
        const status = await statusOf(route, token);
        expect(status, `${route} as ${who}`).toBeLessThan(500);
        if (status !== (who === 'nobody' || who === 'revoked' ? 401 : 403)) admitted.push(who);
      }
      found[route] = admitted.join(' ');
    }
    expect(found).toEqual(expected);
  });
});

describe("another key's owner", () => {
  it('cannot see, revoke or outrank it', async () => {
    const [owner, other] = [await team.makeUser(), await team.makeUser()];
    const { id } = await owner.api.request('POST /api/keys', { body: { name: 'mine' } });
    expect(await other.api.all('GET /api/keys')).toEqual([]);
    for (const method of ['GET', 'DELETE'])
      expect((await team.http(method, `/api/keys/${id}`, other.token)).status).toBe(403);
    for (const role of ['runner', 'approver'])
      await expect(team.makeKey(role, {}, other.api)).rejects.toMatchObject({ status: 403 });
  });

  it.each(['agent', 'runner'])('cannot drive its runs with an %s key', async (role) => {
    const { id } = await team.running(single());
    const key = await team.makeKey(role);
    const requests = [
      ['GET', ''],
      ['GET', '/report'],
      ['GET', '/files/any'],
      ['POST', '/inputs', { type: 'transition', event: 'DONE' }],
      ['POST', '/events', { events: [{ event: 'completed' }] }],
      ['POST', '/files', { name: 'a.txt', content: '' }],
    ];
    for (const [method, path, body] of requests)
      expect((await team.http(method, `/api/runner/runs/${id}${path}`, key, body)).status, path).toBe(404);
    expect(
      (await team.as(key).callTool('statewright_transition', { event: 'DONE', run_id: id })).isError,
    ).toBe(true);
    expect((await team.run(id)).seq).toBe(1);
  });

  it('gets no workflow tool from a runner key that holds no run', async () => {
    const api = team.as(await team.makeKey('runner'));
    for (const name of ['list_workflows', 'load_workflow', 'create_workflow']) {
      expect(
        (await api.callTool(`statewright_${name}`, { name: 'bugfix', definition: single(), overwrite: true }))
          .isError,
      ).toBe(true);
    }
  });
});
