import type { AuditEntry, Party } from '@statewright/api';
import { isoTime, newId } from '../ids.ts';
import { Table, type Write } from '../store/index.ts';

export const auditTable = new Table<AuditEntry>('audit');

export const partyOf = ({ id, name }: Party): Party => ({ id, name });

/** Stands for the gateway itself. */
export const SYSTEM: Party = { id: 'system', name: 'Statewright' };

/** Commit it with the change that it records. */
export const audit = (
  by: Party,
  action: string,
  subject: string,
  details: Record<string, unknown> = {},
): Write => auditTable.create({ id: newId(), at: isoTime(), by: partyOf(by), action, subject, details });
