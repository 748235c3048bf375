import { exceedsBytes, isRecord, getOwn } from '../json.ts';
import { includeTemplates } from '../language/bases.ts';
import type { ChildDefinitions, Definition } from '../language/schema.ts';
import { LIMITS } from '../limits.ts';
import { findExceededLimit } from './bounds.ts';
import { checkExtension } from './extension.ts';
import { hasErrors, quoteName, FindingCollector, type Finding, type PathSegments } from './findings.ts';
import { checkFlow } from './flow.ts';
import { checkForks, listForks } from './forks.ts';
import { buildGraph, type StateGraph } from './graph.ts';
import { checkPatterns } from './patterns.ts';
import { checkReferences } from './references.ts';
import { checkShape } from './shape.ts';
import { listNames } from './spelling.ts';
import { checkStates } from './states.ts';

export interface StructureOptions {
  /** The name under which other workflows invoke this one, to find cycles. By default its `id`. */
  name?: string;
  /** The workflows that it invokes or extends at any depth, by name. They need not be valid. */
  children?: Readonly<Record<string, unknown>>;
  /** The workflows that can be extended, by name. By default these are `children` and the templates. */
  bases?: Readonly<Record<string, unknown>>;
  /** The severity when an invoked workflow is not among `children`; a warning by default. */
  missingChild?: 'warning' | 'error';
}

/** What a parent needs to know of a workflow and of all that it invokes. */
interface InvocationSummary {
  depth: number;
  forks: boolean;
  cycle?: string[];
  missing?: string;
  error?: { workflow: string; finding: Finding };
}

export interface CheckedDefinition {
  /** With placeholders for what has errors. */
  definition: Definition;
  graph: StateGraph;
  invocations: InvocationSummary;
}

function checkContextSize(report: FindingCollector, context: unknown, at: PathSegments): void {
  if (!exceedsBytes(JSON.stringify(context ?? {}), LIMITS.contextBytes)) return;
  const message = `The context is larger than ${LIMITS.contextBytes / 1024} KiB.`;
  report.add('limit', at, message, 'Keep large data in files, and their paths in the context.');
}

/** Checks the structure of a workflow and, once each, of those that it invokes. */
export class StructureChecker {
  /** The invoked workflows that have no error. */
  readonly #validChildren = new Map<string, Definition>();
  readonly #summaries = new Map<string, InvocationSummary>();
  readonly #callStack: string[] = [];
  readonly #options: StructureOptions;

  constructor(options: StructureOptions) {
    this.#options = options;
  }

  get children(): ChildDefinitions {
    return Object.fromEntries(this.#validChildren);
  }

  /** Undefined when the value breaks a limit or is no object, so that nothing more can be said. */
  check(
    report: FindingCollector,
    written: unknown,
    name = this.#options.name,
  ): CheckedDefinition | undefined {
    const { children, bases = includeTemplates(children) } = this.#options;
    const resolved = checkExtension(report, written, bases, name);
    if (!resolved) return undefined;
    const value = resolved.whole;
    const excess = findExceededLimit(value);
    if (excess) return void report.findings.push(excess);
    const definition = checkShape(report, value);
    if (!isRecord(value)) return undefined;
    const graph = buildGraph(definition);
    checkContextSize(report, definition.context, ['context']);
    checkReferences(report, definition, graph);
    checkStates(report, definition, graph);
    checkPatterns(report, definition, graph);
    checkFlow(report, definition, graph);

    // A copy of a workflow may keep its `id` and invoke the original.
    const id = definition.id ?? '';
    this.#callStack.push(name ?? (getOwn(this.#options.children, id) === undefined ? id : ''));
    const invocations: InvocationSummary = {
      depth: 0,
      forks: [...graph.values()].some((node) => listForks(node).length > 0),
    };
    for (const { edges } of graph.values())
      for (const { move, at } of edges) {
        if (move.kind !== 'invoke' || move.workflow === '') continue;
        checkContextSize(report, move.input, [...at, 'input']);
        const child = this.#summarize(move.workflow);
        this.#reportChild(report, move.workflow, child, [...at, 'invoke']);
        invocations.depth = Math.max(invocations.depth, child.depth + 1);
        invocations.forks ||= child.forks;
        invocations.cycle ??= child.cycle;
        invocations.missing ??= child.missing;
        invocations.error ??= child.error;
      }
    this.#callStack.pop();
    checkForks(report, graph, (child) => this.#summaries.get(child)?.forks ?? false);
    return { definition, graph, invocations };
  }

  #summarize(name: string): InvocationSummary {
    const leaf = { depth: 0, forks: false };
    if (this.#callStack.includes(name))
      return { ...leaf, cycle: [...this.#callStack.slice(this.#callStack.indexOf(name)), name] };
    const known = this.#summaries.get(name);
    if (known) return known;
    const value = getOwn(this.#options.children, name);
    if (value === undefined) return { ...leaf, missing: name };
    if (this.#callStack.length > LIMITS.invokeDepth) return leaf;

    const report = new FindingCollector();
    const checked = this.check(report, value, name);
    const invocations: InvocationSummary = { ...leaf, ...checked?.invocations };
    const finding = report.findings.find(
      ({ severity, code }) => severity === 'error' && code !== 'missing_child',
    );
    if (finding) invocations.error ??= { workflow: name, finding };
    if (checked && !hasErrors(report.findings)) this.#validChildren.set(name, checked.definition);
    this.#summaries.set(name, invocations);
    return invocations;
  }

  #reportChild(
    report: FindingCollector,
    name: string,
    { cycle, depth, error, missing }: InvocationSummary,
    at: PathSegments,
  ): void {
    if (cycle) {
      const message = `Workflows invoke each other in a circle: ${listNames(cycle)}.`;
      report.add('invoke_cycle', at, message, 'To repeat work, lead a transition back to an earlier state.');
    } else if (depth >= LIMITS.invokeDepth) {
      const message = `Workflows invoke each other more than ${LIMITS.invokeDepth} levels deep.`;
      report.add('limit', at, message, 'Invoke some of them one after another instead.');
    } else if (error) {
      const { path, message } = error.finding;
      const where = `The invoked workflow ${quoteName(error.workflow)} has an error${path && ` at ${path}`}`;
      report.add('invalid_child', at, `${where}: ${message}`, 'Mend that workflow first.');
    } else if (missing !== undefined) {
      const severity = this.#options.missingChild ?? 'warning';
      const through = missing === name ? '' : `, which is invoked through ${quoteName(name)},`;
      const hint =
        severity === 'error'
          ? 'Publish it first, under exactly that name.'
          : 'Publish it before this workflow. On the command line, give its file too, as FILE or NAME=FILE.';
      report.add('missing_child', at, `The workflow ${quoteName(missing)}${through} was not found.`, hint, {
        severity,
      });
    }
  }
}
