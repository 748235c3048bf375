import { session } from '../shell/session.svelte.ts';

const SECTIONS = [
  { path: 'keys', label: 'Keys', admin: false },
  { path: 'users', label: 'Users', admin: true },
  { path: 'upstreams', label: 'Upstream servers', admin: true },
  { path: 'webhooks', label: 'Webhooks', admin: true },
  { path: 'audit', label: 'Audit record', admin: true },
  { path: 'backups', label: 'Backups', admin: true },
  { path: 'account', label: 'Your account', admin: false },
] as const;

/** The settings that whoever is signed in may open. */
export const listAllowedSections = () => SECTIONS.filter(({ admin }) => !admin || session.isAdmin);
