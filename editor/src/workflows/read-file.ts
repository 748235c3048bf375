import {
  getBaseName,
  LIMITS,
  readWorkflows,
  type Definition,
  type Finding,
} from '@statewright/engine/internal';
import { getAtPath } from '../canvas/json.ts';
import { errorMessage } from '../ui/errors.ts';

export interface ReadFile {
  fileName: string;
  workflows: { name: string; definition: Definition }[];
  findings: (Pick<Finding, 'severity' | 'line' | 'message'> & { hint?: string })[];
}

/** It never throws, so that one bad file does not cost the others that were chosen with it. */
export const readFile = (file: File): Promise<ReadFile> =>
  read(file).catch((error: unknown) => ({
    fileName: file.name,
    workflows: [],
    findings: [{ severity: 'error', message: errorMessage(error) }],
  }));

async function read(file: File): Promise<ReadFile> {
  // A little past the limit, and past a byte order mark, is enough for the engine to refuse it.
  const bytes = await file.slice(0, LIMITS.fileBytes + 4).arrayBuffer();
  const text = decode(file, bytes);
  const { workflows, findings } = readWorkflows(text, { fileName: file.name });
  // An error in the file itself, such as a repeated key, could not be mended once it is saved.
  const sound = !findings.some(({ severity }) => severity === 'error');
  if (
    sound &&
    workflows.some(
      ({ definition }) => (getAtPath(definition, 'states') ?? getBaseName(definition)) === undefined,
    )
  )
    throw new Error('It holds no workflow, which is an object with "initial" and "states".');
  return { fileName: file.name, findings, workflows: sound ? (workflows as ReadFile['workflows']) : [] };
}

function decode(file: File, bytes: ArrayBuffer): string {
  try {
    return new TextDecoder('utf-8', { fatal: bytes.byteLength === file.size }).decode(bytes);
  } catch (cause) {
    throw new Error('It is not UTF-8 text. Save it as UTF-8.', { cause });
  }
}
