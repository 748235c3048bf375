import { LIMITS } from '../limits.ts';
import { createTooLargeFinding } from '../validate/bounds.ts';
import { createFinding, FindingCollector, type Finding, type PathSegments } from '../validate/findings.ts';
import { reportUnsupported } from '../validate/keys.ts';
import { readJson } from './json.ts';
import { findLineNumber, UnreadableFile, type SourceNode } from './source-node.ts';
import { exceedsBytes, isRecord } from '../json.ts';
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
  segments: PathSegments;
}

export interface WorkflowFile {
  workflows: FoundWorkflow[];
  default?: string;
  /** About the file itself. The definitions are not validated. */
  findings: Finding[];
  findLine: (segments: PathSegments) => number;
}

function parseText(report: FindingCollector, saved: string, fileName: string): SourceNode {
  if (exceedsBytes(saved, LIMITS.fileBytes)) throw new UnreadableFile(createTooLargeFinding(), 1);
  if (saved.includes('\0')) {
    const message = 'The file holds NUL characters, as UTF-16 and binary files do.';
    throw new UnreadableFile(createFinding('unreadable_file', [], message, 'Save it as UTF-8.'), 1);
  }
  const text = saved.replace(/^\uFEFF/, '').replace(/\r\n?/g, '\n');
  if (text.trimStart().startsWith('```')) {
    const hint = 'Remove the lines of backticks before and after the workflow.';
    throw new UnreadableFile(
      createFinding('syntax', [], 'The file starts with a Markdown code fence.', hint),
      1,
    );
  }
  const isJson = !/\.ya?ml$/i.test(fileName) && /^\s*[{[/]/.test(text);
  const tree = (isJson || /\.jsonc?$/i.test(fileName) ? readJson : readYaml)(report, text);
  if (tree) return tree;
  const hint = 'A workflow needs "initial" and "states".';
  throw new UnreadableFile(createFinding('no_workflow', [], 'The file is empty.', hint), 1);
}

const asName = (value: unknown): string | undefined =>
  typeof value === 'string' && value !== '' ? value : undefined;
const isWrapper = (value: unknown, key: string): value is Record<string, unknown> =>
  isRecord(value) && value[key] != null && !('states' in value);

function unwrapDefinition(
  report: FindingCollector,
  value: unknown,
  at: PathSegments,
): Omit<FoundWorkflow, 'name'> {
  if (!isWrapper(value, 'definition')) return { definition: value, segments: at };
  const servers = value.upstream_servers;
  if (Object.keys(servers ?? []).length > 0) reportUnsupported(report, [...at, 'upstream_servers']);
  return { definition: value.definition, segments: [...at, 'definition'] };
}

function findWorkflows(report: FindingCollector, value: unknown, fileName: string): FoundWorkflow[] {
  if (isWrapper(value, 'workflows') || isWrapper(value, 'default')) {
    const entries = isRecord(value.workflows) ? Object.entries(value.workflows) : [];
    if (entries.length === 0) {
      const hint = 'Write {"workflows": {"NAME": {"initial": …, "states": …}}}.';
      report.add('no_workflow', ['workflows'], 'The file defines no workflow.', hint);
    }
    return entries.map(([name, entry]) => ({
      name,
      ...unwrapDefinition(report, entry, ['workflows', name]),
    }));
  }
  const found = unwrapDefinition(report, value, []);
  const name =
    (isWrapper(value, 'definition') ? asName(value.name) : undefined) ??
    (isRecord(found.definition) ? asName(found.definition.id) : undefined) ??
    asName(fileName.replace(/^.*[\\/]|\.\w+$/g, ''));
  return [{ name: name ?? 'workflow', ...found }];
}

/** Finds the workflows in a file's text: JSON with comments or YAML, bare or in one of the wrappers. Never throws. */
export function readWorkflows(text: string, { fileName = '' }: ReadOptions = {}): WorkflowFile {
  const report = new FindingCollector();
  let tree: SourceNode;
  try {
    tree = parseText(report, text, fileName);
  } catch (error) {
    if (!(error instanceof UnreadableFile)) throw error;
    return { workflows: [], findings: [error.finding], findLine: () => 1 };
  }
  const workflows = findWorkflows(report, tree.value, fileName);
  const findLine = (segments: PathSegments): number => findLineNumber(tree, segments);
  const findings = report.findings.map((found) => ({
    ...found,
    line: found.line ?? findLine(found.segments),
  }));
  const preferred = isWrapper(tree.value, 'default') ? asName(tree.value.default) : undefined;
  return { workflows, ...(preferred && { default: preferred }), findings, findLine };
}
