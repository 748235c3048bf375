import { readWorkflows, type ReadOptions, type WorkflowFile } from '../files/read.ts';
import { checkAssertions } from './assertions.ts';
import { checkDeadEnds } from './dead-ends.ts';
import { checkEscalation } from './escalation.ts';
import { StructureChecker, type StructureOptions } from './structure.ts';
import { formatPath, hasErrors, FindingCollector, type Finding } from './findings.ts';
import { checkStateCommands } from './state-commands.ts';
import { checkTools } from './tools.ts';

export interface ValidateOptions extends StructureOptions {
  /** Tools beyond the registry's that exist, such as those of upstream servers. */
  knownTools?: readonly string[];
}

const SEVERITY_ORDER = ['error', 'warning', 'notice'];
const compareSeverity = (a: Finding, b: Finding): number =>
  SEVERITY_ORDER.indexOf(a.severity) - SEVERITY_ORDER.indexOf(b.severity);

/** All that is wrong with a definition, errors first. One with no error compiles and runs. */
export function validate(value: unknown, options: ValidateOptions = {}): Finding[] {
  const report = new FindingCollector();
  const family = new StructureChecker(options);
  const checked = family.check(report, value);
  if (checked) {
    checkTools(report, checked.graph, options.knownTools ?? []);
    // It follows guards, which only a definition without errors keeps few and free of cycles.
    if (!hasErrors(report.findings)) checkDeadEnds(report, checked.definition, checked.graph);
    checkStateCommands(report, checked.definition, checked.graph);
    checkEscalation(report, checked, family.children);
    checkAssertions(report, checked, family.children, options.missingChild ?? 'warning');
  }
  return report.findings.sort(compareSeverity);
}

/** The findings of a file and of each workflow in it, by line. The file's workflows may invoke each other. */
export function validateFile(file: WorkflowFile, options: ValidateOptions = {}): Finding[] {
  const several = file.workflows.some(({ segments }) => segments[0] === 'workflows');
  const siblings = several
    ? Object.fromEntries(file.workflows.map((found) => [found.name, found.definition]))
    : {};
  const children = { ...options.children, ...siblings };
  const findings = file.workflows.flatMap(({ name, definition, segments: place }) =>
    validate(definition, { ...options, children, ...(several && { name }) }).map((finding) => {
      const segments = [...place, ...finding.segments];
      return { ...finding, segments, path: formatPath(segments), line: file.findLine(segments) };
    }),
  );
  return [...file.findings, ...findings].sort((a, b) => (a.line ?? 0) - (b.line ?? 0));
}

export const validateText = (text: string, options: ValidateOptions & ReadOptions = {}): Finding[] =>
  validateFile(readWorkflows(text, options), options);
