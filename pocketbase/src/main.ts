// Fills the cache ahead of time, so that no test has to wait for a build of PocketBase.
import { obtainPocketBase } from './obtain.ts';

await obtainPocketBase({ report: console.error }).catch((error: Error) => {
  console.error(error.message);
  process.exitCode = 1;
});
