// Measures each part beside its peer. Name some benchmarks to run only those.
import { cpus } from 'node:os';
import { bystander } from './bystander.ts';
import { editor } from './editor.ts';
import { transitions, verdicts } from './engine.ts';
import { history, memory } from './growth.ts';
import { hosts } from './hosts.ts';
import { hook, proxy, throughput } from './stack.ts';
import { tree } from './tree.ts';

const BENCHMARKS = {
  hook,
  hosts,
  tree,
  transitions,
  verdicts,
  throughput,
  proxy,
  bystander,
  history,
  memory,
  editor,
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
  const rows = await BENCHMARKS[name](progress);
  progress('');
  for (const row of rows) print(row, row.target ? (row.holds ? 'holds' : 'MISSED') : '');
}
