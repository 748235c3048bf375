// Changes a host's JSON settings in place, leaving the rest of the file as it is, comments included.
import { isObject, parseSettings, readText, stripBom, writeText, type JsonObject } from '@statewright/client';
import { applyEdits, modify, type JSONPath } from 'jsonc-parser';
import { rmSync } from 'node:fs';

export const readSettings = (file: string): JsonObject => parseSettings(readText(file) ?? '', file);

export const readPath = (value: unknown, ...path: string[]): unknown =>
  path.reduce((inner, key) => (isObject(inner) ? inner[key] : undefined), value);

/** `undefined` removes the entry. Throws, and writes nothing, when the file cannot be read as JSON. */
export function setSetting(file: string, path: JSONPath, value: unknown): void {
  const saved = readText(file) ?? '{}\n';
  parseSettings(saved, file);
  const text = stripBom(saved);
  const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
  const formattingOptions = { insertSpaces: !indent.includes('\t'), tabSize: indent.length };
  const changed = applyEdits(text, modify(text, path, value, { formattingOptions }));
  if (changed !== text) writeText(file, saved.slice(0, saved.length - text.length) + changed);
}

/** Removes an entry, and the objects around it that it alone filled. */
export function removeSetting(file: string, path: string[]): void {
  if (readPath(readSettings(file), ...path) === undefined) return;
  if (path.length === 0) return rmSync(file);
  setSetting(file, path, undefined);
  const around = path.slice(0, -1);
  const empty = JSON.stringify(readPath(readSettings(file), ...around)) === '{}';
  if (empty && (around.length > 0 || !readText(file)?.includes('/'))) removeSetting(file, around);
}

export const isOurEntry = (entry: unknown): boolean =>
  /statewright[-_]hook/.test(JSON.stringify(entry) ?? '');

export function listHooks(file: string, event: string): unknown[] {
  const entries = readPath(readSettings(file), 'hooks', event) ?? [];
  if (Array.isArray(entries)) return entries;
  throw new Error(`${file}: hooks.${event} should be a list.`);
}

/** Puts our entry among an event's hooks, where it was or else last. */
export function setHook(file: string, event: string, entry: JsonObject): void {
  const entries = listHooks(file, event);
  const index = entries.findIndex(isOurEntry);
  if (JSON.stringify(entries[index]) !== JSON.stringify(entry))
    setSetting(file, ['hooks', event, index], entry);
}

export function removeHook(file: string, event: string): void {
  const entries = listHooks(file, event);
  const others = entries.filter((entry) => !isOurEntry(entry));
  if (others.length === entries.length) return;
  if (others.length === 0) removeSetting(file, ['hooks', event]);
  else setSetting(file, ['hooks', event], others);
}
