// `npm start`. npm passes a signal only to the shell between us, and some shells die without passing it on.
const parent = process.ppid;
if (process.env.npm_lifecycle_event === 'start')
  setInterval(() => process.ppid !== parent && process.kill(process.pid, 'SIGTERM'), 200).unref();

await import('./ready.js');
process.argv.splice(2, 0, 'up');
await import('../dist/statewright.js');
