import type { KeyRole } from '@statewright/api';
import { withGateway, type GatewayFlags } from './connect.ts';
import { printResult, printList, formatTime } from '../terminal/output.ts';

export const listKeys = (options: GatewayFlags) =>
  withGateway(options, 'person', async (api) =>
    printList(
      options,
      await api.all('GET /api/keys'),
      {
        ID: (key) => key.id,
        NAME: (key) => key.name,
        ROLE: (key) => key.role,
        'PINNED TO': (key) => key.workflow,
        OWNER: (key) => key.owner.name,
        'LAST USED': (key) => formatTime(key.last_used_at),
        REVOKED: (key) => formatTime(key.revoked_at),
      },
      'There are no keys. Make one with: statewright keys create NAME',
    ),
  );

export const createKey = (name: string, options: GatewayFlags & { role: KeyRole; workflow?: string }) =>
  withGateway(options, 'person', async (api) => {
    const { role, workflow } = options;
    const issued = await api.request('POST /api/keys', { body: { name, role, workflow } });
    // Only the key goes to stdout, so that a script can capture it.
    if (!options.json) console.error(`Made the ${role} key ${issued.id}. It is shown only this once.`);
    printResult(options, issued, [issued.key]);
  });

export const revokeKey = (id: string, options: GatewayFlags) =>
  withGateway(options, 'person', async (api) =>
    printResult(options, await api.request('DELETE /api/keys/:id', { params: { id } }), [
      `Revoked the key ${id}.`,
    ]),
  );
