import type { FileUpload } from '@statewright/api';
import type { FieldDefinition } from '@statewright/engine/internal';
import { formatLabel } from '../ui/format.ts';
import { parseJson } from '../ui/json.ts';
import { splitLines } from '../ui/lines.ts';

/** As base64, beside the other inputs, this much fits the gateway's limit on a request. */
export const MAX_FILE_MB = 20;

/** A list is one text a line, unless it is written as JSON. */
function parseList(text: string): unknown[] {
  try {
    const value: unknown = JSON.parse(text);
    if (Array.isArray(value)) return value;
  } catch {
    // Plain lines, then.
  }
  return splitLines(text);
}

/** What the text of a control stands for; undefined when it was left empty. */
export function parseInputValue(name: string, field: FieldDefinition, text: string): unknown {
  if (text.trim() === '') return undefined;
  if (field.enum) return field.enum[Number(text)];
  switch (field.type) {
    case 'number':
    case 'integer':
      return Number(text);
    case 'boolean':
      return text === 'true';
    case 'array':
      return parseList(text);
    case 'object':
      return parseJson(text, formatLabel(name));
    case 'string':
    case 'file':
      return text;
  }
}

/** A name that is safe in the runner's folder and in a command, and that no other upload has. */
export function pickUploadName(fileName: string, taken: string[]): string {
  const safe = fileName.replace(/[^\p{L}\p{M}\p{N}._-]+/gu, '_').replace(/^[.-]/, '_');
  let name = safe;
  for (let copy = 2; taken.includes(name); copy++) name = `${copy}_${safe}`;
  return name;
}

const readAsBase64 = (file: File) =>
  new Promise<string>((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).replace(/^.*,/, ''));
    reader.onerror = () => reject(new Error(`${file.name} cannot be read. Choose it again.`));
    reader.readAsDataURL(file);
  });

/** `given` holds what each field's control holds: text, or a file. */
export async function readInputs(
  given: [name: string, field: FieldDefinition, entry: string | File | undefined][],
): Promise<{ inputs: Record<string, unknown>; files: FileUpload[] }> {
  const bytes = given.reduce((sum, [, , entry]) => sum + (entry instanceof File ? entry.size : 0), 0);
  if (bytes > MAX_FILE_MB * 1e6) throw new Error(`The files may come to ${MAX_FILE_MB} MB at most.`);

  const files: FileUpload[] = [];
  const values: [string, unknown][] = [];
  for (const [name, field, entry = ''] of given) {
    if (entry instanceof File) {
      const stored = pickUploadName(
        entry.name,
        files.map(({ name }) => name),
      );
      files.push({ name: stored, content: await readAsBase64(entry) });
      values.push([name, stored]);
    } else values.push([name, parseInputValue(name, field, entry)]);
  }
  return { inputs: Object.fromEntries(values.filter(([, value]) => value !== undefined)), files };
}
