import { afterAll, beforeAll } from 'vitest';
import type { GatewayOptions } from '../gateway.ts';
import { startTestGateway, type TestGateway } from './gateway.ts';

/** One gateway for all the tests of a file. Its fields are there once they run. */
export function sharedGateway(options?: Partial<GatewayOptions>) {
  const team = {
    run: (id: string) => team.admin.request('GET /api/runs/:id', { params: { id } }),
    log: (id: string) => team.admin.all('GET /api/runs/:id/events', { params: { id } }),
    approval: (id: string) => team.admin.request('GET /api/approvals/:id', { params: { id } }),
    decide: (approval_id: string, status: string, more = {}, api = team.admin) =>
      api.request('POST /api/approval-callback', { body: { approval_id, status, ...more } }),
    /** A new session in a run of this definition. */
    async running(definition: object, key?: string) {
      const agent = await team.agent(key);
      const name = await team.publish(definition);
      return { agent, name, id: (await agent.load(name)).run_id };
    },
  };
  beforeAll(async () => void Object.setPrototypeOf(team, await startTestGateway(options)));
  afterAll(() => team.stop());
  return team as typeof team & TestGateway;
}
