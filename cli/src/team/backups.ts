import { existsSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import type { ApiClient } from '@statewright/api';
import { withGateway, type GatewayFlags } from './connect.ts';
import { printResult, printList, formatTime } from '../terminal/output.ts';

const formatMegabytes = (bytes: number): string => `${(bytes / 1e6).toFixed(1)} MB`;

function requireNewFile(file: string | undefined): void {
  if (file === undefined) return;
  if (existsSync(file)) throw new Error(`${file} exists. Give the backup another name.`);
  if (!existsSync(dirname(file)))
    throw new Error(`There is no folder ${dirname(file)} to put the backup in.`);
}

async function saveBackup(api: ApiClient, name: string, file: string, options: GatewayFlags): Promise<void> {
  const archive = await api.request('GET /api/backups/:name', { params: { name } });
  await writeFile(file, archive.stream(), { flag: 'wx', mode: 0o600 });
  printResult(options, { name, file, size: archive.size }, [
    `Wrote ${file} (${formatMegabytes(archive.size)}). It holds the secrets of upstream servers and webhooks: keep it private.`,
  ]);
}

export function createBackup(file: string | undefined, options: GatewayFlags): Promise<void> {
  requireNewFile(file);
  return withGateway(options, 'person', async (api) => {
    const { name } = await api.request('POST /api/backups');
    await saveBackup(api, name, file ?? name, options);
  });
}

export function downloadBackup(name: string, file = name, options: GatewayFlags): Promise<void> {
  requireNewFile(file);
  return withGateway(options, 'person', (api) => saveBackup(api, name, file, options));
}

export const listBackups = (options: GatewayFlags) =>
  withGateway(options, 'person', async (api) =>
    printList(
      options,
      await api.all('GET /api/backups'),
      {
        NAME: (backup) => backup.name,
        SIZE: (backup) => formatMegabytes(backup.size),
        MADE: (backup) => formatTime(backup.created_at),
      },
      'There are no backups. Make one with: statewright backup create',
    ),
  );

export const deleteBackup = (name: string, options: GatewayFlags) =>
  withGateway(options, 'person', async (api) =>
    printResult(options, await api.request('DELETE /api/backups/:name', { params: { name } }), [
      `Deleted ${name}.`,
    ]),
  );
