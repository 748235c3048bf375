// `npm start`. One process and no shell chain, so that a signal sent to npm reaches `statewright up`.
import './ready.js';

process.argv.splice(2, 0, 'up');
await import('../dist/statewright.js');
