import type { KeyRole } from '@statewright/api';
import { withGateway, type TeamOptions } from './connect.ts';
import { print, printList, when } from '../terminal/output.ts';

export const list = (options: TeamOptions) =>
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
        'LAST USED': (key) => when(key.last_used_at),
        REVOKED: (key) => when(key.revoked_at),
      },
      'There are no keys. Make one with: statewright keys create NAME',
    ),
  );

export const create = (name: string, options: TeamOptions & { role: KeyRole; workflow?: string }) =>
  withGateway(options, 'person', async (api) => {
    const { role, workflow } = options;
    const issued = await api.request('POST /api/keys', { body: { name, role, workflow } });
    // Only the key goes to stdout, so that a script can capture it.
    if (!options.json) console.error(`Made the ${role} key ${issued.id}. It is shown only this once.`);
    print(options, issued, [issued.key]);
  });

export const revoke = (id: string, options: TeamOptions) =>
  withGateway(options, 'person', async (api) =>
    print(options, await api.request('DELETE /api/keys/:id', { params: { id } }), [`Revoked the key ${id}.`]),
  );
