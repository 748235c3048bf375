import { exceeds, isRecord, own } from '../json.ts';
import type { Children, Definition } from '../language/schema.ts';
import { LIMITS } from '../limits.ts';
import { outOfBounds } from './bounds.ts';
import { hasErrors, quote, Report, type Finding, type Segments } from './findings.ts';
import { checkFlow } from './flow.ts';
import { checkForks, forksOf } from './forks.ts';
import { graphOf, type Graph } from './graph.ts';
import { checkPatterns } from './patterns.ts';
import { checkReferences } from './references.ts';
import { checkShape } from './shape.ts';
import { listNames } from './spelling.ts';
import { checkStates } from './states.ts';

export interface FamilyOptions {
  /** The name under which other workflows invoke this one, to find cycles. By default its `id`. */
  name?: string;
  /** The workflows that it invokes at any depth, by name. They need not be valid. */
  children?: Readonly<Record<string, unknown>>;
  /** How grave it is that an invoked workflow is not among `children`; a warning by default. */
  missingChild?: 'warning' | 'error';
}

/** What a parent needs to know of a workflow and of all that it invokes. */
interface Descent {
  depth: number;
  forks: boolean;
  cycle?: string[];
  missing?: string;
  error?: { workflow: string; finding: Finding };
}

export interface Checked {
  /** With placeholders for what has errors. */
  definition: Definition;
  graph: Graph;
  descent: Descent;
}

function checkContextSize(report: Report, context: unknown, at: Segments): void {
  if (!exceeds(JSON.stringify(context ?? {}), LIMITS.contextBytes)) return;
  const message = `The context is larger than ${LIMITS.contextBytes / 1024} KiB.`;
  report.add('limit', at, message, 'Keep large data in files, and their paths in the context.');
}

/** Checks the structure of a workflow and, once each, of those that it invokes. */
export class Family {
  /** The invoked workflows that have no error. */
  readonly #sound = new Map<string, Definition>();
  readonly #descents = new Map<string, Descent>();
  readonly #trail: string[] = [];
  readonly #options: FamilyOptions;

  constructor(options: FamilyOptions) {
    this.#options = options;
  }

  get children(): Children {
    return Object.fromEntries(this.#sound);
  }

  /** Undefined when the value breaks a limit or is no object, so that nothing more can be said. */
  check(report: Report, value: unknown, name = this.#options.name): Checked | undefined {
    const excess = outOfBounds(value);
    if (excess) return void report.findings.push(excess);
    const definition = checkShape(report, value);
    if (!isRecord(value)) return undefined;
    const graph = graphOf(definition);
    checkContextSize(report, definition.context, ['context']);
    checkReferences(report, definition, graph);
    checkStates(report, definition, graph);
    checkPatterns(report, definition, graph);
    checkFlow(report, definition, graph);

    // A copy of a workflow may keep its `id` and invoke the original.
    const id = definition.id ?? '';
    this.#trail.push(name ?? (own(this.#options.children, id) === undefined ? id : ''));
    const descent: Descent = {
      depth: 0,
      forks: [...graph.values()].some((node) => forksOf(node).length > 0),
    };
    for (const { edges } of graph.values())
      for (const { move, at } of edges) {
        if (move.kind !== 'invoke' || move.workflow === '') continue;
        checkContextSize(report, move.input, [...at, 'input']);
        const child = this.#descentOf(move.workflow);
        this.#judge(report, move.workflow, child, [...at, 'invoke']);
        descent.depth = Math.max(descent.depth, child.depth + 1);
        descent.forks ||= child.forks;
        descent.cycle ??= child.cycle;
        descent.missing ??= child.missing;
        descent.error ??= child.error;
      }
    this.#trail.pop();
    checkForks(report, graph, (child) => this.#descents.get(child)?.forks ?? false);
    return { definition, graph, descent };
  }

  #descentOf(name: string): Descent {
    const leaf = { depth: 0, forks: false };
    if (this.#trail.includes(name))
      return { ...leaf, cycle: [...this.#trail.slice(this.#trail.indexOf(name)), name] };
    const known = this.#descents.get(name);
    if (known) return known;
    const value = own(this.#options.children, name);
    if (value === undefined) return { ...leaf, missing: name };
    if (this.#trail.length > LIMITS.invokeDepth) return leaf;

    const report = new Report();
    const checked = this.check(report, value, name);
    const descent: Descent = { ...leaf, ...checked?.descent };
    const finding = report.findings.find(
      ({ severity, code }) => severity === 'error' && code !== 'missing_child',
    );
    if (finding) descent.error ??= { workflow: name, finding };
    if (checked && !hasErrors(report.findings)) this.#sound.set(name, checked.definition);
    this.#descents.set(name, descent);
    return descent;
  }

  #judge(report: Report, name: string, { cycle, depth, error, missing }: Descent, at: Segments): void {
    if (cycle) {
      const message = `Workflows invoke each other in a circle: ${listNames(cycle)}.`;
      report.add('invoke_cycle', at, message, 'To repeat work, lead a transition back to an earlier state.');
    } else if (depth >= LIMITS.invokeDepth) {
      const message = `Workflows invoke each other more than ${LIMITS.invokeDepth} levels deep.`;
      report.add('limit', at, message, 'Invoke some of them one after another instead.');
    } else if (error) {
      const { path, message } = error.finding;
      const where = `The invoked workflow ${quote(error.workflow)} has an error${path && ` at ${path}`}`;
      report.add('invalid_child', at, `${where}: ${message}`, 'Mend that workflow first.');
    } else if (missing !== undefined) {
      const severity = this.#options.missingChild ?? 'warning';
      const through = missing === name ? '' : `, which is invoked through ${quote(name)},`;
      const hint =
        severity === 'error'
          ? 'Publish it first, under exactly that name.'
          : 'Publish it before this workflow. On the command line, give its file too, as FILE or NAME=FILE.';
      report.add('missing_child', at, `The workflow ${quote(missing)}${through} was not found.`, hint, {
        severity,
      });
    }
  }
}
