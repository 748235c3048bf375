import type { AuditEntry, Identity } from '@statewright/api';
import { isoTime, newId } from '../ids.ts';
import { Table, type Write } from '../store/index.ts';

export const auditTable = new Table<AuditEntry>('audit');

export const toIdentity = ({ id, name }: Identity): Identity => ({ id, name });

/** Stands for the gateway itself. */
export const SYSTEM: Identity = { id: 'system', name: 'Statewright' };

/** Commit it with the change that it records. */
export const auditWrite = (
  by: Identity,
  action: string,
  subject: string,
  details: Record<string, unknown> = {},
): Write => auditTable.create({ id: newId(), at: isoTime(), by: toIdentity(by), action, subject, details });
