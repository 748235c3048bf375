#!/usr/bin/env node
// Some hosts start the hook on every tool call, and compiling it anew would be a fifth of its work.
// So its commands are a bundle of their own, and V8's code for them is kept from one run to the next.
import { errorMessage, stateFolder, writeText } from '@statewright/client/launcher';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Script } from 'node:vm';
import type * as Commands from './hook-commands.ts';

/**
 * V8 checks neither that the code is of this source nor that it is whole, and a checksum would take longer to load
 * than the code saves. So the file holds the source, and the code twice.
 */
const pack = (source: Buffer, code: Buffer): Buffer => Buffer.concat([source, code, code]);

function readCompiledCode(file: string, source: Buffer): Buffer | undefined {
  try {
    const kept = readFileSync(file);
    const code = kept.subarray(source.length, (source.length + kept.length) / 2);
    return kept.equals(pack(source, code)) ? code : undefined;
  } catch {
    return undefined;
  }
}

function saveCompiledCode(file: string, source: Buffer, script: Script): void {
  try {
    writeText(file, pack(source, script.createCachedData()));
  } catch {
    // The answer is given, and the next run is only slower.
  }
}

async function run(args: string[]): Promise<void> {
  const [command = ''] = args;
  const filename = join(__dirname, 'statewright-hook-commands.cjs');
  const source = readFileSync(filename);
  const file = join(stateFolder(), 'compiled', `${command}-${process.version}-${process.arch}`);
  const cachedData = readCompiledCode(file, source);
  const script = new Script(`(function (module, require) {${source.toString()}\n})`, {
    filename,
    cachedData,
  });
  const module = { exports: {} as typeof Commands };
  (script.runInThisContext() as (module: object, require: NodeJS.Require) => void)(module, require);
  await module.exports.main(args);
  // Kept after the run, since V8 compiles a function only when it is first called.
  if (script.cachedDataRejected !== false) saveCompiledCode(file, source, script);
  process.exit(0);
}

run(process.argv.slice(2)).catch((error: unknown) => {
  writeFileSync(2, `statewright-hook: ${errorMessage(error)}\n`);
  // Every host takes this status as a refusal.
  process.exit(2);
});
