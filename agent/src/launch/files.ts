import { isMissingFileError, errorMessage, parseSettings, type JsonObject } from '@statewright/client';
import { LIMITS } from '@statewright/engine/internal';
import { isUtf8 } from 'node:buffer';
import { createReadStream, realpathSync, statSync } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import { UsageError } from '../errors.ts';

/** Rethrows any error of `read` as a `UsageError`, which exits with status 2. */
export function withUsageErrors<T>(read: () => T): T {
  try {
    return read();
  } catch (error) {
    throw new UsageError(errorMessage(error));
  }
}

export async function readUserFile(file: string): Promise<string> {
  const bytes = await buffer(createReadStream(file, { end: LIMITS.fileBytes })).catch((error: unknown) => {
    throw new UsageError(
      isMissingFileError(error)
        ? `There is no file "${file}".`
        : `${file} cannot be read: ${errorMessage(error)}`,
    );
  });
  if (bytes.length > LIMITS.fileBytes) throw new UsageError(`${file} is over the limit of 1 MiB.`);
  if (!isUtf8(bytes)) throw new UsageError(`${file} is not UTF-8 text. Save it as UTF-8.`);
  return bytes.toString();
}

export async function readJsonObject(file: string): Promise<JsonObject> {
  const text = await readUserFile(file);
  return { ...withUsageErrors(() => parseSettings(text, file)) };
}

/** In a file that allows no unknown keys, those that begin with "_" or "$" are comments. */
export const dropCommentKeys = (object: JsonObject): JsonObject =>
  Object.fromEntries(Object.entries(object).filter(([key]) => !/^[_$]/.test(key)));

export function requireFolder(folder: string): string {
  if (!withUsageErrors(() => statSync(folder, { throwIfNoEntry: false }))?.isDirectory())
    throw new UsageError(`There is no folder "${folder}" to work in.`);
  return realpathSync(folder);
}
