import type { Invitation, ApiKey, User } from '@statewright/api';
import { Table } from '../store/index.ts';

type Activity = Pick<ApiKey, 'last_used_at' | 'last_hook_at' | 'last_host' | 'last_client'>;
export type KeyRecord = Omit<ApiKey, keyof Activity> & { hash: string };
/** Kept apart from its key, so that noting a use can never undo a revocation. */
export type ActivityRecord = Activity & { id: string };
export type InvitationRecord = Invitation & {
  hash: string;
  /** The id of the user whose password it resets. */
  user?: string;
  /** The id of the admin who made it. It is removed when they stop being one. */
  issuer?: string;
};
/** Its id is the hash of its token. */
export interface LoginRecord {
  id: string;
  user: string;
  expires: number;
}

export const userTable = new Table<User>('users', ({ email, role }) => ({ email, role }));
export const loginTable = new Table<LoginRecord>('logins', ({ user, expires }) => ({ user, expires }));
export const keyTable = new Table<KeyRecord>('keys', ({ hash, owner }) => ({ hash, owner: owner.id }));
export const activityTable = new Table<ActivityRecord>('key_activity');
export const invitationTable = new Table<InvitationRecord>(
  'invitations',
  ({ hash, kind, email, expires_at }) => ({
    hash,
    kind,
    email: email ?? '',
    expires: Date.parse(expires_at),
  }),
);
