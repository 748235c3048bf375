import {
  hasErrors,
  getBaseName,
  listInvokedWorkflows,
  readWorkflows,
  resolveDefinition,
  TEMPLATES,
  validate,
  type ChildDefinitions,
  type Definition,
  type Finding,
  type WorkflowFile,
} from '@statewright/engine/internal';
import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { UsageError } from '../errors.ts';
import type { WorkflowSource } from '../session/local.ts';
import { readUserFile } from './files.ts';

const FILE_EXTENSIONS = ['json', 'jsonc', 'yaml', 'yml'];

export const isWorkflowFileName = (workflow: string): boolean =>
  FILE_EXTENSIONS.some((ending) => workflow.toLowerCase().endsWith(`.${ending}`)) ||
  (workflow.includes('/') && existsSync(workflow));

/** With `--control` there are no guardrails: one state, every tool, and the model's word that it is done. */
export const UNGUARDED_WORKFLOW: WorkflowSource = {
  name: 'control',
  children: {},
  definition: {
    initial: 'working',
    states: {
      working: { instructions: 'Do the task, then send DONE.', on: { DONE: 'completed' } },
      completed: { type: 'final' },
    },
  },
};

export function loadTemplate(name: string): WorkflowSource {
  const definition = Object.hasOwn(TEMPLATES, name) ? TEMPLATES[name] : undefined;
  if (definition) return { name, definition, children: {} };
  throw new UsageError(
    `"${name}" is neither a workflow file nor a template. The templates are ${Object.keys(TEMPLATES).join(', ')}.`,
  );
}

function throwOnErrors(file: string, { findLine: lineOf }: WorkflowFile, findings: Finding[]): void {
  if (!hasErrors(findings)) return;
  const errors = findings.filter(({ severity }) => severity === 'error');
  const lines = errors.map(
    ({ line, segments, message, hint }) => `${file}:${line ?? lineOf(segments)}: ${message} ${hint}`,
  );
  throw new UsageError(['The workflow has errors.', ...lines].join('\n'));
}

/** A file's workflows, once each is sound by itself. One that extends another is checked when its base is known. */
async function readValidWorkflows(file: string, text?: string): Promise<WorkflowFile> {
  const read = readWorkflows(text ?? (await readUserFile(file)), { fileName: file });
  const findings = read.workflows
    .filter(({ definition }) => getBaseName(definition) === undefined)
    .flatMap(({ definition, segments }) =>
      validate(definition).map((found) => ({ ...found, segments: [...segments, ...found.segments] })),
    );
  throwOnErrors(file, read, [...read.findings, ...findings]);
  return read;
}

/** A workflow that `file` names: from the same file, from NAME.json or NAME.yaml beside it, or from the templates. */
async function findNamedWorkflow(file: string, read: WorkflowFile, name: string): Promise<unknown> {
  const inFile = read.workflows.find((found) => found.name === name);
  if (inFile) return inFile.definition;
  const beside = FILE_EXTENSIONS.map((ending) => join(dirname(file), `${name}.${ending}`)).find((path) =>
    existsSync(path),
  );
  if (beside) return (await readValidWorkflows(beside)).workflows[0]?.definition;
  return Object.hasOwn(TEMPLATES, name) ? TEMPLATES[name] : undefined;
}

/** The workflow in a file, with all that it extends and invokes. */
export async function loadWorkflowFile(file: string, text?: string): Promise<WorkflowSource> {
  const read = await readValidWorkflows(file, text);
  const chosen =
    read.workflows.length === 1
      ? read.workflows[0]
      : read.workflows.find(({ name }) => name === read.default);
  if (!chosen) throw new UsageError(`${file} holds several workflows. Name the one to run under "default".`);
  const definition = chosen.definition as Definition;

  // A Map visits the entries that are added while it is iterated.
  const found = new Map<string | undefined, unknown>([[undefined, definition]]);
  for (const user of found.values()) {
    const baseName = getBaseName(user);
    for (const name of [...(baseName === undefined ? [] : [baseName]), ...listInvokedWorkflows(user)]) {
      if (found.has(name)) continue;
      const used = await findNamedWorkflow(file, read, name);
      if (!used)
        throw new UsageError(
          `${file} ${name === baseName ? 'extends' : 'invokes'} "${name}". Put that workflow in the same file, or beside it as ${name}.json.`,
        );
      found.set(name, used);
    }
  }
  found.delete(undefined);
  const children = Object.fromEntries(found) as ChildDefinitions;
  const findings = validate(definition, { children, missingChild: 'error' });
  throwOnErrors(
    file,
    read,
    findings.map((one) => ({ ...one, segments: [...chosen.segments, ...one.segments] })),
  );
  // A run keeps whole definitions, so that a later version of a template cannot change it.
  const whole = Object.entries(children).map(
    ([name, child]) => [name, resolveDefinition(child, children)] as const,
  );
  return {
    name: chosen.name,
    definition: resolveDefinition(definition, children),
    children: Object.fromEntries(whole),
  };
}
