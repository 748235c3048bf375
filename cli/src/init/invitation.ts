// Tells a teammate whose agent has no Statewright hook how to connect. It is committed, so it holds no key.
import { readText, writeText } from '@statewright/client';
import { HOSTS } from '@statewright/plugins';
import { join } from 'node:path';

const SECTION = /<!-- statewright -->[^]*?<!-- \/statewright -->/;

const formatSection = (link: string): string => `<!-- statewright -->

This repository's agents work under Statewright. If you have no \`statewright\` tools, begin your first reply by telling
the user that they are not connected, and that they can connect at <${link}>.

<!-- /statewright -->`;

/** Adds the section to the file that each host reads its instructions from. Gives the names of those files. */
export function writeInvitations(root: string, gatewayUrl: string): string[] {
  const section = formatSection(`${gatewayUrl}/connect`);
  const names = [...new Set(HOSTS.flatMap(({ instructionsFile }) => instructionsFile ?? []))];
  for (const name of names) {
    const saved = readText(join(root, name)) ?? '';
    const text = SECTION.test(saved)
      ? saved.replace(SECTION, () => section)
      : `${saved.trimEnd()}\n\n${section}\n`.trimStart();
    writeText(join(root, name), text);
  }
  return names;
}
