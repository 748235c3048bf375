export { obtainPocketBase } from './obtain.ts';
export { SUPERUSER_EMAIL, findFreePort, findRunningPocketBase, startPocketBase } from './start.ts';
export type { PocketBaseOptions, RunningPocketBase } from './start.ts';
