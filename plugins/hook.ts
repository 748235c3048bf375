#!/usr/bin/env node
// Cursor, Gemini and Copilot start the hook twice for every tool call, and compiling it anew would be a third of its
// time. So its commands are a bundle of their own, and V8's code for them is kept from one run to the next.
import { errorMessage, stateFolder, writeText } from '@statewright/client/launcher';
import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Script } from 'node:vm';
import type * as Commands from './hook-commands.ts';

/**
 * V8 checks neither that the code is of this source nor that it is whole, and a checksum would take longer to load
 * than the code saves. So the file holds a stamp of the source file, and the code twice.
 */
const pack = (stamp: Buffer, code: Buffer): Buffer => Buffer.concat([stamp, code, code]);

function readCompiledCode(file: string, stamp: Buffer): Buffer | undefined {
  try {
    const kept = readFileSync(file);
    const middle = (stamp.length + kept.length) / 2;
    const code = kept.subarray(stamp.length, middle);
    return stamp.equals(kept.subarray(0, stamp.length)) && code.equals(kept.subarray(middle))
      ? code
      : undefined;
  } catch {
    return undefined;
  }
}

function saveCompiledCode(file: string, stamp: Buffer, script: Script): void {
  try {
    writeText(file, pack(stamp, script.createCachedData()));
  } catch {
    // The answer is given, and the next run is only slower.
  }
}

async function run(args: string[]): Promise<void> {
  const [command = ''] = args;
  const filename = join(__dirname, 'statewright-hook-commands.cjs');
  const { ino, size, mtimeMs } = statSync(filename);
  const stamp = Buffer.from(`${ino} ${size} ${mtimeMs}\n`);
  const file = join(stateFolder(), 'compiled', `${command}-${process.version}-${process.arch}`);
  const cachedData = readCompiledCode(file, stamp);
  const source = `(function (module, require) {${readFileSync(filename, 'utf8')}\n})`;
  const script = new Script(source, { filename, cachedData });
  const module = { exports: {} as typeof Commands };
  (script.runInThisContext() as (module: object, require: NodeJS.Require) => void)(module, require);
  await module.exports.main(args);
  // Kept after the run, since V8 compiles a function only when it is first called.
  if (script.cachedDataRejected !== false) saveCompiledCode(file, stamp, script);
  process.exit(0);
}

run(process.argv.slice(2)).catch((error: unknown) => {
  writeFileSync(2, `statewright-hook: ${errorMessage(error)}\n`);
  // Every host takes this status as a refusal.
  process.exit(2);
});
