import { createReadStream, existsSync } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import {
  compile,
  createFinding,
  hasErrors,
  LIMITS,
  readWorkflows,
  createTooLargeFinding,
  validateFile,
  type ChildDefinitions,
  type Definition,
  type Finding,
  type Workflow,
  type WorkflowFile,
} from '@statewright/engine/internal';
import { escapeForTerminal } from '../terminal/output.ts';

export interface WorkflowFileArgument extends WorkflowFile {
  file: string;
  /** From `NAME=FILE`. */
  name?: string;
}

const READ_ERRORS: Record<string, [message: string, hint: string]> = {
  ENOENT: ['There is no such file.', 'Check its path.'],
  EISDIR: ['This is a folder.', 'Name the files in it, as in FOLDER/*.json.'],
  ERR_ENCODING_INVALID_ENCODED_DATA: ['The file is not UTF-8 text.', 'Save it as UTF-8.'],
};

const unreadableFile = (cause: Finding): WorkflowFile => ({
  workflows: [],
  findings: [{ ...cause, line: 1 }],
  findLine: () => 1,
});

async function readWorkflowFile(file: string): Promise<WorkflowFile> {
  try {
    const bytes = await buffer(createReadStream(file, { end: LIMITS.fileBytes }));
    if (bytes.length > LIMITS.fileBytes) return unreadableFile(createTooLargeFinding());
    return readWorkflows(new TextDecoder('utf-8', { fatal: true }).decode(bytes), { fileName: file });
  } catch (error) {
    const { code = '', message } = error as NodeJS.ErrnoException;
    const [cause, hint] = READ_ERRORS[code] ?? [
      `The file cannot be read: ${message}.`,
      'Check its permissions.',
    ];
    return unreadableFile(createFinding('unreadable_file', [], cause, hint));
  }
}

/** Both a name and a path may hold "=", so the split is where the rest is a file. */
function parseFileArgument(argument: string): { name?: string; file: string } {
  if (existsSync(argument)) return { file: argument };
  const splits = [...argument.matchAll(/(?<=.)=/g)].map(({ index }) => ({
    name: argument.slice(0, index),
    file: argument.slice(index + 1),
  }));
  return splits.find(({ file }) => existsSync(file)) ?? splits[0] ?? { file: argument };
}

export async function readWorkflowFiles(args: string[]): Promise<WorkflowFileArgument[]> {
  const files: WorkflowFileArgument[] = [];
  for (const given of args.map(parseFileArgument))
    files.push({ ...(await readWorkflowFile(given.file)), ...given });
  return files;
}

/** Every workflow given, by the name under which it can be invoked. A name from `NAME=FILE` wins. */
function indexWorkflowsByName(files: WorkflowFileArgument[]): Record<string, unknown> {
  const found = files.flatMap(({ workflows }) =>
    workflows.map(({ name, definition }) => [name, definition] as const),
  );
  const named = files.flatMap(({ name, workflows: [first] }) =>
    name !== undefined && first ? [[name, first.definition] as const] : [],
  );
  return Object.fromEntries([...found, ...named]);
}

export type FileFinding = Finding & { file: string };

/** `others` are further workflows that the files may invoke or extend. */
export function collectFindings(files: WorkflowFileArgument[], others: ChildDefinitions = {}): FileFinding[] {
  const children = { ...others, ...indexWorkflowsByName(files) };
  return files.flatMap((given) =>
    validateFile(given, { children, name: given.name }).map((found) => ({ ...found, file: given.file })),
  );
}

export function formatFinding({ file, line, severity, code, path, message, hint }: FileFinding): string {
  const lines = [`${file}:${line}: ${severity} ${code}${path && ` at ${path}`}`, `  ${message}`, `  ${hint}`];
  return lines.map(escapeForTerminal).join('\n');
}

/** Compiles the first file's workflow, with the other files as its children. Says why on stderr if it cannot. */
export async function loadWorkflow(args: string[], wanted?: string): Promise<Workflow | undefined> {
  const files = await readWorkflowFiles(args);
  const findings = collectFindings(files);
  for (const found of findings)
    if (found.severity === 'error' || found.code === 'missing_child') console.error(formatFinding(found));
  const [first] = files;
  if (!first || hasErrors(findings)) return undefined;

  const { workflows } = first;
  const name = wanted ?? (workflows.length > 1 ? first.default : workflows[0]?.name);
  const chosen = workflows.find((found) => found.name === name);
  if (chosen)
    return compile(chosen.definition as Definition, indexWorkflowsByName(files) as ChildDefinitions);
  const names = workflows.map((found) => JSON.stringify(found.name)).join(', ');
  console.error(escapeForTerminal(`${first.file} holds ${names}. Choose one with --workflow NAME.`));
  return undefined;
}
