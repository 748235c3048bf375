export { obtainPocketBase } from './obtain.ts';
export { SUPERUSER_EMAIL, findFreePort, startPocketBase } from './start.ts';
export type { PocketBaseOptions, RunningPocketBase } from './start.ts';
