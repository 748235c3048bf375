// Compiling the hook anew would be a third of its time, so V8's code for each of its files is kept from run to run.
import { stateFolder, writeText } from '@statewright/client/launcher';
import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { Script } from 'node:vm';

type ModuleFunction = (exports: object, require: (name: string) => unknown) => void;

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

/** Loads the CommonJS files of one bundle. Each `purpose`, such as one event of one host, keeps the code that it calls. */
export class BundleLoader {
  readonly #folder: string;
  readonly #purpose: string;
  readonly #loaded = new Map<string, object>();
  readonly #unsaved: { file: string; stamp: Buffer; script: Script }[] = [];

  constructor(folder: string, purpose: string) {
    this.#folder = folder;
    this.#purpose = purpose;
  }

  readonly require = (name: string): unknown =>
    name.startsWith('./') ? (this.#loaded.get(name) ?? this.#load(name)) : process.getBuiltinModule(name);

  /** Called after the run, since V8 compiles a function only when it is first called. */
  saveCompiledCode(): void {
    try {
      for (const { file, stamp, script } of this.#unsaved)
        writeText(file, pack(stamp, script.createCachedData()));
    } catch {
      // The answer is given, and the next run is only slower.
    }
  }

  #load(name: string): object {
    const filename = join(this.#folder, name);
    const { ino, size, mtimeMs } = statSync(filename);
    const stamp = Buffer.from(`${ino} ${size} ${mtimeMs}\n`);
    // Without the hash in a chunk's name, so that the code of a new version replaces the old.
    const [, part = 'main'] = name.slice(2).split('.').slice(0, -1);
    const file = join(
      stateFolder(),
      'compiled',
      [this.#purpose, part, process.version, process.arch].join('-'),
    );
    // The build has wrapped each file in a `ModuleFunction`.
    const source = readFileSync(filename, 'utf8');
    const script = new Script(source, { filename, cachedData: readCompiledCode(file, stamp) });
    if (script.cachedDataRejected !== false) this.#unsaved.push({ file, stamp, script });
    const exports = {};
    this.#loaded.set(name, exports);
    (script.runInThisContext() as ModuleFunction)(exports, this.require);
    return exports;
  }
}
