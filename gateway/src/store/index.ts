export { StoreConflict } from './batcher.ts';
export type { PocketBaseAddress } from './connection.ts';
export { mapList, Store, wholeList, type Condition } from './store.ts';
export { Table, type Write } from './table.ts';
export { Backups } from './backups.ts';
