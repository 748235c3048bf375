import type { RunFile, FileUpload } from '@statewright/api';
import type { FastifyReply } from 'fastify';
import { notFound } from '../errors.ts';
import { sendFile } from '../http/handlers.ts';
import { newId } from '../ids.ts';
import type { Store, Write } from '../store/index.ts';
import { fileTable, type RunRecord } from './tables.ts';

export function prepareFile(
  { name, content }: FileUpload,
  kind: RunFile['kind'],
): { file: RunFile; write: (run: RunRecord) => Write } {
  const file = { id: newId(), name, kind, size: Buffer.byteLength(content, 'base64') };
  return { file, write: (run) => fileTable.create({ id: file.id, run: run.id, content }) };
}

export async function sendRunFile(
  store: Store,
  { files }: RunRecord,
  id: string,
  reply: FastifyReply,
): Promise<FastifyReply> {
  const file = files.find((one) => one.id === id);
  const stored = file && (await store.get(fileTable, id));
  if (!stored) throw notFound('file with this id in the run');
  return sendFile(reply, file.name.replace(/.*\//, ''), Buffer.from(stored.content, 'base64'));
}
