import { readText, writeText } from '@statewright/client';
import { existsSync, readFileSync } from 'node:fs';
import { installedPath } from '../shared/program.ts';
import { removeOwnFile } from './files.ts';
import { faultMendedBySetup, type Installer } from './installer.ts';

/** The part of an installer whose host loads one file of ours from a folder of its own. */
export function createModuleInstaller(
  name: string,
  file: () => string,
): Omit<Installer, 'isPresent' | 'probe'> {
  const bundle = (): string => installedPath(`statewright-${name}.mjs`);
  return {
    isInstalled: () => existsSync(file()),
    async install() {
      writeText(file(), readFileSync(bundle(), 'utf8'));
      return [];
    },
    remove: async () => removeOwnFile(file()),
    findFaults: async () =>
      readText(file()) === readText(bundle())
        ? []
        : [faultMendedBySetup(name, `${file()} is changed or out of date`)],
  };
}

/** By its text, since Node would take a `.js` file in the host's folder for CommonJS. */
export async function loadModule<Module>(file: string): Promise<Module> {
  const source = readFileSync(file, 'utf8').replaceAll('import.meta.url', JSON.stringify(file));
  return (await import(`data:text/javascript,${encodeURIComponent(source)}`)) as Module;
}
