import {
  hasErrors,
  listInvokedWorkflows,
  readWorkflows,
  TEMPLATES,
  validate,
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

/** A file's workflows, once each is sound by itself. */
async function readValidWorkflows(file: string, text?: string): Promise<WorkflowFile> {
  const read = readWorkflows(text ?? (await readUserFile(file)), { fileName: file });
  const findings = read.workflows.flatMap(({ definition, segments }) =>
    validate(definition).map((found) => ({ ...found, segments: [...segments, ...found.segments] })),
  );
  throwOnErrors(file, read, [...read.findings, ...findings]);
  return read;
}

/** The workflow in a file. Those that it invokes come from the same file, from NAME.json or NAME.yaml beside it, or from the templates. */
export async function loadWorkflowFile(file: string, text?: string): Promise<WorkflowSource> {
  const read = await readValidWorkflows(file, text);
  const named = (wanted?: string) => read.workflows.find(({ name }) => name === wanted);
  const chosen = read.workflows.length === 1 ? read.workflows[0] : named(read.default);
  if (!chosen) throw new UsageError(`${file} holds several workflows. Name the one to run under "default".`);
  const definition = chosen.definition as Definition;

  const found = new Map<string, Definition>();
  const wanted = new Set(listInvokedWorkflows(definition));
  for (const name of wanted) {
    const beside = FILE_EXTENSIONS.map((ending) => join(dirname(file), `${name}.${ending}`)).find((path) =>
      existsSync(path),
    );
    const template = Object.hasOwn(TEMPLATES, name) ? TEMPLATES[name] : undefined;
    const child =
      (named(name) ?? (beside ? (await readValidWorkflows(beside)).workflows[0] : undefined))?.definition ??
      template;
    if (!child)
      throw new UsageError(
        `${file} invokes "${name}". Put that workflow in the same file, or beside it as ${name}.json.`,
      );
    found.set(name, child as Definition);
    for (const next of listInvokedWorkflows(child as Definition)) wanted.add(next);
  }
  const children = Object.fromEntries(found);
  const findings = validate(definition, { children, missingChild: 'error' });
  throwOnErrors(
    file,
    read,
    findings.map((one) => ({ ...one, segments: [...chosen.segments, ...one.segments] })),
  );
  return { name: chosen.name, definition, children };
}
