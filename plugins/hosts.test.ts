import { format, resolveConfig } from 'prettier';
import { fileURLToPath } from 'node:url';
import { expect, it } from 'vitest';
import { HOSTS } from './hosts.ts';

const GENERATED = fileURLToPath(new URL('../engine/src/hosts/generated.ts', import.meta.url));

it("gives the engine and the editor each host's profile (`npx vitest run plugins/hosts -u` writes them)", async () => {
  const profiles = HOSTS.map(({ name, title, settingsFiles, secretFiles, toolNames, enforces }) => ({
    name,
    title,
    settingsFiles,
    secretFiles,
    toolNames,
    enforces,
  }));
  const source = `// Written from plugins/*/descriptor.ts by \`npx vitest run plugins/hosts -u\`. Do not edit.
export const PROFILES = ${JSON.stringify(profiles)};`;
  const options = { ...(await resolveConfig(GENERATED)), filepath: GENERATED };
  await expect(await format(source, options)).toMatchFileSnapshot(GENERATED);
});
