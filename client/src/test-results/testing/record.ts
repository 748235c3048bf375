// Records ../fixtures again: `npx tsx client/src/test-results/testing/record.ts RUNNER[:FIXTURE]…`, with the runners on
// PATH. Gradle takes JUnit 4 and Hamcrest from the paths in JUNIT_JARS.
import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { SAMPLES, type Sample } from './samples.ts';

function record([command, files]: Sample): { command: string; status: number | null; output: string } {
  const cwd = mkdtempSync(join(tmpdir(), 'sample-'));
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(cwd, path)), { recursive: true });
    writeFileSync(join(cwd, path), text);
  }
  const { stdout, status } = spawnSync('sh', ['-c', `${command} 2>&1`], { cwd, encoding: 'utf8' });
  rmSync(cwd, { recursive: true });
  const output = stdout
    .replaceAll(cwd, '/project')
    .replaceAll(cwd.slice(tmpdir().length + 1), 'project')
    .replace(/\/[\w./-]*\/node_modules\//g, '/project/node_modules/')
    .replace(new RegExp(`${homedir()}/[\\w./-]*?(?=/(?:lib|bin|_logs)/)`, 'g'), '/usr')
    .replaceAll(tmpdir(), '/tmp')
    .replaceAll(process.env.DOTNET_ROOT ?? '/usr/lib/dotnet', '/usr/lib/dotnet')
    .replace(/^[^\n]*(?:Download(?:ing|ed) from |Progress \(\d\))[^\n]*\n/gm, '');
  return { command, status, output };
}

for (const argument of process.argv.slice(2)) {
  const [runner = '', fixture = runner] = argument.split(':');
  const runs = Object.entries(SAMPLES[runner] ?? {}).map(([name, sample]) => [name, record(sample)]);
  const file = new URL(`../fixtures/${fixture}.json`, import.meta.url);
  writeFileSync(file, `${JSON.stringify(Object.fromEntries(runs), null, 1)}\n`);
}
