import { LIMITS } from '../limits.ts';
import { tooLarge } from '../validate/bounds.ts';
import { finding, Report, type Finding, type Segments } from '../validate/findings.ts';
import { reportUnsupported } from '../validate/keys.ts';
import { readJson } from './json.ts';
import { lineIn, Unreadable, type Tree } from './tree.ts';
import { exceeds, isRecord } from '../json.ts';
import { readYaml } from './yaml.ts';

export interface ReadOptions {
  /** Its ending tells JSON from YAML, and the rest names a workflow that has no `id`. */
  fileName?: string;
}

export interface FoundWorkflow {
  /** Its key under `workflows`, else the wrapper's `name`, its `id` or the file's name. */
  name: string;
  /** As written, unknown keys included. It is a `Definition` once `validate` finds no error. */
  definition: unknown;
  /** Where it stands in the file. */
  segments: Segments;
}

export interface WorkflowFile {
  workflows: FoundWorkflow[];
  default?: string;
  /** About the file itself. The definitions are not validated. */
  findings: Finding[];
  lineOf: (segments: Segments) => number;
}

function parse(report: Report, saved: string, fileName: string): Tree {
  if (exceeds(saved, LIMITS.fileBytes)) throw new Unreadable(tooLarge(), 1);
  if (saved.includes('\0')) {
    const message = 'The file holds NUL characters, as UTF-16 and binary files do.';
    throw new Unreadable(finding('unreadable_file', [], message, 'Save it as UTF-8.'), 1);
  }
  const text = saved.replace(/^\uFEFF/, '').replace(/\r\n?/g, '\n');
  if (text.trimStart().startsWith('```')) {
    const hint = 'Remove the lines of backticks before and after the workflow.';
    throw new Unreadable(finding('syntax', [], 'The file starts with a Markdown code fence.', hint), 1);
  }
  const isJson = !/\.ya?ml$/i.test(fileName) && /^\s*[{[/]/.test(text);
  const tree = (isJson || /\.jsonc?$/i.test(fileName) ? readJson : readYaml)(report, text);
  if (tree) return tree;
  const hint = 'A workflow needs "initial" and "states".';
  throw new Unreadable(finding('no_workflow', [], 'The file is empty.', hint), 1);
}

const asName = (value: unknown): string | undefined =>
  typeof value === 'string' && value !== '' ? value : undefined;
const wraps = (value: unknown, key: string): value is Record<string, unknown> =>
  isRecord(value) && value[key] != null && !('states' in value);

function unwrap(report: Report, value: unknown, at: Segments): Omit<FoundWorkflow, 'name'> {
  if (!wraps(value, 'definition')) return { definition: value, segments: at };
  const servers = value.upstream_servers;
  if (Object.keys(servers ?? []).length > 0) reportUnsupported(report, [...at, 'upstream_servers']);
  return { definition: value.definition, segments: [...at, 'definition'] };
}

function workflowsIn(report: Report, value: unknown, fileName: string): FoundWorkflow[] {
  if (wraps(value, 'workflows') || wraps(value, 'default')) {
    const entries = isRecord(value.workflows) ? Object.entries(value.workflows) : [];
    if (entries.length === 0) {
      const hint = 'Write {"workflows": {"NAME": {"initial": …, "states": …}}}.';
      report.add('no_workflow', ['workflows'], 'The file defines no workflow.', hint);
    }
    return entries.map(([name, entry]) => ({ name, ...unwrap(report, entry, ['workflows', name]) }));
  }
  const found = unwrap(report, value, []);
  const name =
    (wraps(value, 'definition') ? asName(value.name) : undefined) ??
    (isRecord(found.definition) ? asName(found.definition.id) : undefined) ??
    asName(fileName.replace(/^.*[\\/]|\.\w+$/g, ''));
  return [{ name: name ?? 'workflow', ...found }];
}

/** Finds the workflows in a file's text: JSON with comments or YAML, bare or in one of the wrappers. Never throws. */
export function readWorkflows(text: string, { fileName = '' }: ReadOptions = {}): WorkflowFile {
  const report = new Report();
  let tree: Tree;
  try {
    tree = parse(report, text, fileName);
  } catch (error) {
    if (!(error instanceof Unreadable)) throw error;
    return { workflows: [], findings: [error.finding], lineOf: () => 1 };
  }
  const workflows = workflowsIn(report, tree.value, fileName);
  const lineOf = (segments: Segments): number => lineIn(tree, segments);
  const findings = report.findings.map((found) => ({ ...found, line: found.line ?? lineOf(found.segments) }));
  const preferred = wraps(tree.value, 'default') ? asName(tree.value.default) : undefined;
  return { workflows, ...(preferred && { default: preferred }), findings, lineOf };
}
