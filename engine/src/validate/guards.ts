import { getOwn } from '../json.ts';
import { CHECK_COUNTS, FILES_EDITED, parseObservedField } from '../language/conditions.ts';
import type { Comparison, Definition, GuardRef } from '../language/schema.ts';
import { LIMITS } from '../limits.ts';
import { quoteName, type FindingCollector, type PathSegments } from './findings.ts';
import { DefinedNames, listNames } from './spelling.ts';

const ORDERING = ['gt', 'gte', 'lt', 'lte'];

interface GuardSummary {
  depth: number;
  /** A context field that it reads and that the agent could write. */
  claim?: string | undefined;
}

/** Checks the guards of one workflow. A named guard is looked at once, however often it is used. */
export class GuardChecker {
  readonly #report: FindingCollector;
  readonly #definition: Definition;
  readonly #guards: DefinedNames;
  readonly #checks: DefinedNames;
  readonly #agentWrites: (field: string) => boolean;
  readonly #summaries = new Map<string, GuardSummary | 'open'>();

  constructor(report: FindingCollector, definition: Definition, agentWrites: (field: string) => boolean) {
    this.#report = report;
    this.#definition = definition;
    this.#guards = new DefinedNames('guards', definition.guards);
    this.#checks = new DefinedNames('checks', definition.checks);
    this.#agentWrites = agentWrites;
    for (const name of Object.keys(definition.guards ?? {})) this.check(name, ['guards', name]);
    if (this.#checks.has(FILES_EDITED)) {
      const message = `observed.${FILES_EDITED} is the number of edited files, so no check can have that name.`;
      report.add('reserved_name', ['checks', FILES_EDITED], message, 'Rename the check.');
    }
  }

  check(guard: GuardRef, at: PathSegments, above = 0): GuardSummary {
    const summary = above > LIMITS.nesting ? { depth: 1 } : this.#summarize(guard, at, above);
    if (above + summary.depth <= LIMITS.nesting) return summary;
    const message = `Guards are built on each other more than ${LIMITS.nesting} deep.`;
    this.#report.add('limit', at, message, 'List them side by side in one "all" or "any".');
    return { depth: 0 };
  }

  #summarize(guard: GuardRef, at: PathSegments, above: number): GuardSummary {
    if (typeof guard === 'string') return this.#named(guard, at, above);
    const parts = listGuardParts(guard, at).map(([part, place]) => this.check(part, place, above + 1));
    if ('op' in guard) return { depth: 1, claim: this.#comparison(guard, at) };
    const depth = parts.reduce((deepest, part) => Math.max(deepest, part.depth), 0) + 1;
    return { depth, claim: parts.find(({ claim }) => claim !== undefined)?.claim };
  }

  #named(name: string, at: PathSegments, above: number): GuardSummary {
    const guard = getOwn(this.#definition.guards, name);
    const known = this.#summaries.get(name);
    if (!guard)
      this.#report.add('unknown_guard', at, `There is no guard ${quoteName(name)}.`, () =>
        this.#guards.hint(name),
      );
    else if (known === 'open')
      this.#report.add(
        'guard_cycle',
        at,
        `The guard ${quoteName(name)} depends on itself.`,
        'Break the circle.',
      );
    else if (known) return known;
    else {
      this.#summaries.set(name, 'open');
      const summary = this.#summarize(guard, ['guards', name], above);
      this.#summaries.set(name, summary);
      return summary;
    }
    return { depth: 0 };
  }

  #comparison(comparison: Comparison, at: PathSegments): string | undefined {
    const { field, op, value } = comparison;
    const observed = parseObservedField(field, (name) => this.#checks.has(name));
    const bad = (message: string, hint: string): void =>
      this.#report.add('bad_guard', value === undefined ? at : [...at, 'value'], message, hint);
    if (op === 'in' && !Array.isArray(value))
      bad('"in" needs a list as its value.', 'List the values that pass, or use "eq" or "contains".');
    else if (ORDERING.includes(op) && typeof value !== 'number')
      bad(
        `"${op}" needs a number as its value.`,
        'Values are never converted: write a number without quotes.',
      );
    else if (value === undefined && ['eq', 'neq', 'contains'].includes(op))
      bad(`"${op}" needs a value to compare with.`, 'Add "value", or use "exists".');
    else if (observed?.kind === 'check' && !observed.count && canNeverMatch(comparison))
      bad('A check is only ever "pass" or "fail".', 'Write {"op": "eq", "value": "pass"}.');
    else if (observed && (observed.kind !== 'check' || observed.count) && isComparedWithText(comparison))
      bad(
        `${quoteName(field)} is a number.`,
        'Write a number without quotes, as in {"op": "eq", "value": 0}.',
      );

    if (!observed) return this.#agentWrites(field) ? field : undefined;
    if (observed.kind !== 'check') return undefined;
    const { check } = observed;
    if (!this.#checks.has(check))
      this.#report.add('unknown_check', [...at, 'field'], `There is no check ${quoteName(check)}.`, () =>
        this.#checks.has(check.replace(/\.[^.]*$/, ''))
          ? `The counts of a check are ${listNames(CHECK_COUNTS)}.`
          : this.#checks.hint(check),
      );
    return undefined;
  }
}

const isComparedWithText = ({ op, value }: Comparison): boolean =>
  ['eq', 'neq', 'in', 'contains'].includes(op) && [value].flat().some((one) => typeof one !== 'number');

const canNeverMatch = ({ op, value }: Comparison): boolean =>
  ORDERING.includes(op) || ((op === 'eq' || op === 'neq') && value !== 'pass' && value !== 'fail');

function listGuardParts(guard: Exclude<GuardRef, string>, at: PathSegments): [GuardRef, PathSegments][] {
  if ('op' in guard) return [];
  if ('not' in guard) return [[guard.not, [...at, 'not']]];
  const [key, parts] = 'all' in guard ? (['all', guard.all] as const) : (['any', guard.any] as const);
  return parts.map((part, index) => [part, [...at, key, index]]);
}
