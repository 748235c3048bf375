import { sendFile, type Handlers } from '../http/handlers.ts';
import { auditWrite } from '../people/audit.ts';
import type { Infrastructure } from '../infrastructure.ts';
import { Backups, singlePage } from '../store/index.ts';

export function createBackupHandlers({ store }: Infrastructure) {
  const backups = new Backups(store.connection);
  return {
    'GET /api/backups': async () => singlePage(await backups.list()),

    'POST /api/backups': async ({ principal }) => {
      const backup = await backups.create('statewright');
      await store.commit(auditWrite(principal, 'backup.created', backup.name));
      return backup;
    },

    'GET /api/backups/:name': async ({ principal, params: { name }, reply }) => {
      const archive = await backups.read(name);
      await store.commit(auditWrite(principal, 'backup.downloaded', name));
      return sendFile(reply, name, archive);
    },

    'DELETE /api/backups/:name': async ({ principal, params: { name } }) => {
      await backups.remove(name);
      await store.commit(auditWrite(principal, 'backup.removed', name));
      return { ok: true };
    },
  } satisfies Partial<Handlers>;
}
