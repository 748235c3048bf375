import { existsSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import type { ApiClient } from '@statewright/api';
import { withGateway, type TeamOptions } from './connect.ts';
import { print, printList, when } from '../terminal/output.ts';

const megabytes = (bytes: number): string => `${(bytes / 1e6).toFixed(1)} MB`;

function requireNew(file: string | undefined): void {
  if (file === undefined) return;
  if (existsSync(file)) throw new Error(`${file} exists. Give the backup another name.`);
  if (!existsSync(dirname(file)))
    throw new Error(`There is no folder ${dirname(file)} to put the backup in.`);
}

async function save(api: ApiClient, name: string, file: string, options: TeamOptions): Promise<void> {
  const archive = await api.request('GET /api/backups/:name', { params: { name } });
  await writeFile(file, archive.stream(), { flag: 'wx', mode: 0o600 });
  print(options, { name, file, size: archive.size }, [
    `Wrote ${file} (${megabytes(archive.size)}). It holds the secrets of upstream servers and webhooks: keep it private.`,
  ]);
}

export function create(file: string | undefined, options: TeamOptions): Promise<void> {
  requireNew(file);
  return withGateway(options, 'person', async (api) => {
    const { name } = await api.request('POST /api/backups');
    await save(api, name, file ?? name, options);
  });
}

export function download(name: string, file = name, options: TeamOptions): Promise<void> {
  requireNew(file);
  return withGateway(options, 'person', (api) => save(api, name, file, options));
}

export const list = (options: TeamOptions) =>
  withGateway(options, 'person', async (api) =>
    printList(
      options,
      await api.all('GET /api/backups'),
      {
        NAME: (backup) => backup.name,
        SIZE: (backup) => megabytes(backup.size),
        MADE: (backup) => when(backup.created_at),
      },
      'There are no backups. Make one with: statewright backup create',
    ),
  );

export const remove = (name: string, options: TeamOptions) =>
  withGateway(options, 'person', async (api) =>
    print(options, await api.request('DELETE /api/backups/:name', { params: { name } }), [
      `Deleted ${name}.`,
    ]),
  );
