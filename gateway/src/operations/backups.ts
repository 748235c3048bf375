import { sendFile, type Handlers } from '../http/handlers.ts';
import { audit } from '../people/audit.ts';
import type { Foundation } from '../services.ts';
import { Backups, wholeList } from '../store/index.ts';

export function backupHandlers({ store }: Foundation) {
  const backups = new Backups(store.connection);
  return {
    'GET /api/backups': async () => wholeList(await backups.list()),

    'POST /api/backups': async ({ principal }) => {
      const backup = await backups.create('statewright');
      await store.commit(audit(principal, 'backup.created', backup.name));
      return backup;
    },

    'GET /api/backups/:name': async ({ principal, params: { name }, reply }) => {
      const archive = await backups.read(name);
      await store.commit(audit(principal, 'backup.downloaded', name));
      return sendFile(reply, name, archive);
    },

    'DELETE /api/backups/:name': async ({ principal, params: { name } }) => {
      await backups.remove(name);
      await store.commit(audit(principal, 'backup.removed', name));
      return { ok: true };
    },
  } satisfies Partial<Handlers>;
}
