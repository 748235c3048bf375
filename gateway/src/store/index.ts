export { StoreConflict } from './batcher.ts';
export type { PocketBaseAddress } from './connection.ts';
export { mapPage, Store, singlePage, type Condition } from './store.ts';
export { Table, type Write } from './table.ts';
export { Backups } from './backups.ts';
