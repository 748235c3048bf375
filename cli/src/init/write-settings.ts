import { CONFIG_FILE, readText, stripBom, writeText } from '@statewright/client';
import { runIn } from '@statewright/client/checks';
import type { ProjectCheck } from '@statewright/engine/project-checks';
import { applyEdits, modify } from 'jsonc-parser';
import { join } from 'node:path';

export type Setting = [path: string[], value: unknown];

const listAncestors = (folder: string): string[] =>
  folder.split('/').map((_, depth, names) => names.slice(0, depth + 1).join('/'));

/** A check as the settings spell it: a list for one package, and commands by folder for several. */
export function formatBinding(
  { packages }: ProjectCheck,
  commands: string[],
): string[] | Record<string, string[]> {
  if (packages.length <= 1) return commands;
  const folders = packages.flatMap(({ folder }) => listAncestors(folder)).filter((folder) => folder !== '.');
  const byFolder = new Map<string, string[]>();
  for (const command of commands) {
    const getPrefix = (folder: string): string => runIn(folder, ['']).join('');
    const folder = folders.find((one) => command.startsWith(getPrefix(one))) ?? '.';
    byFolder.set(folder, [...(byFolder.get(folder) ?? []), command.slice(getPrefix(folder).length)]);
  }
  return Object.fromEntries(byFolder);
}

/** The text of the settings file with these values set. Its other keys and its comments stay. */
export function addSettings(root: string, settings: Setting[]): string {
  const saved = stripBom(readText(join(root, CONFIG_FILE)) ?? '');
  const formattingOptions = { insertSpaces: true, tabSize: 2 };
  const text = settings.reduce(
    (draft, [path, value]) => applyEdits(draft, modify(draft, path, value, { formattingOptions })),
    saved.trim() === '' ? '{}' : saved,
  );
  return text.endsWith('\n') ? text : `${text}\n`;
}

export const saveSettings = (root: string, text: string): void => writeText(join(root, CONFIG_FILE), text);
