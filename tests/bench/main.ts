// Measures each part beside its peer. Name some benchmarks to run only those.
import { cpus } from 'node:os';

/** Each one's file. Only those that run are loaded, since a larger process takes longer to start `node -e 0`. */
const BENCHMARKS = {
  hook: 'stack',
  hosts: 'hosts',
  tree: 'tree',
  transitions: 'engine',
  verdicts: 'engine',
  throughput: 'stack',
  proxy: 'stack',
  bystander: 'bystander',
  history: 'growth',
  memory: 'growth',
  editor: 'editor',
};
const named = process.argv.slice(2);
const unknown = named.find((name) => !Object.hasOwn(BENCHMARKS, name));
if (unknown) {
  console.error(`There is no benchmark "${unknown}". There are: ${Object.keys(BENCHMARKS).join(', ')}.`);
  process.exit(2);
}

const progress = (text) => process.stderr.isTTY && process.stderr.write(`\r\x1b[K${text}`);
const print = ({ what, ours, peer, figure, target }, verdict) =>
  console.log(
    what.padEnd(54) + [ours, peer, figure, target].map((cell = '') => cell.padStart(11)).join(''),
    verdict,
  );

console.log(`Node ${process.version} on ${cpus().length} × ${cpus()[0].model}`);
print({ what: '', ours: 'ours', peer: 'peer', figure: 'figure', target: 'target' }, '');
for (const name of named.length > 0 ? named : Object.keys(BENCHMARKS)) {
  const rows = await (await import(`./${BENCHMARKS[name]}.ts`))[name](progress);
  progress('');
  for (const row of rows) print(row, row.target ? (row.holds ? 'holds' : 'MISSED') : '');
}
