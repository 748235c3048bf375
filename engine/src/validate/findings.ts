import type { PathStep } from '../analysis/path.ts';
import { truncate } from '../text.ts';

export type Severity = 'error' | 'warning' | 'notice';
export type PathSegments = (string | number)[];

/** Every finding's code, with its usual severity. The codes are public: add, but never rename. */
export const FINDING_CODES = {
  unreadable_file: 'error',
  syntax: 'error',
  repeated_key: 'error',
  no_workflow: 'error',
  limit: 'error',
  bad_value: 'error',
  missing_key: 'error',
  near_miss_key: 'error',
  misplaced_key: 'error',
  mixed_forms: 'error',
  unknown_state: 'error',
  unknown_guard: 'error',
  unknown_check: 'error',
  unknown_event: 'error',
  reserved_name: 'error',
  guard_cycle: 'error',
  bad_guard: 'error',
  bad_env_name: 'error',
  bad_return: 'error',
  no_final_state: 'error',
  bad_always: 'error',
  bad_command: 'error',
  always_loop: 'error',
  bad_fork: 'error',
  nested_fork: 'error',
  invoke_cycle: 'error',
  invalid_child: 'error',
  missing_base: 'error',
  extends_cycle: 'error',
  bad_assertion: 'error',
  broken_assertion: 'error',
  unproved_assertion: 'error',
  missing_child: 'warning',
  unreachable_state: 'warning',
  cannot_finish: 'warning',
  stuck_on_failure: 'warning',
  refused_command: 'warning',
  unknown_tool: 'warning',
  self_reported_guard: 'warning',
  escalation: 'warning',
  no_effect: 'warning',
  unsupported_field: 'warning',
  unknown_key: 'notice',
  replaced_list: 'notice',
  tight_iterations: 'notice',
  more_findings: 'notice',
} as const satisfies Record<string, Severity>;

export type FindingCode = keyof typeof FINDING_CODES;

export interface Finding {
  severity: Severity;
  code: FindingCode;
  /** `segments` as one would write them in JavaScript: `states.testing.on.PASS[0]`. Empty for the whole file. */
  path: string;
  segments: PathSegments;
  /** From 1. Present when the finding came from a text. */
  line?: number;
  message: string;
  hint: string;
  /** How a run breaks the assertion, from the first state on. */
  trace?: PathStep[];
}

const MAX_NAME_LENGTH = 120;
const MAX_FINDINGS_PER_CODE = 1000;

/** A user's name or value, set off from our own words and cut to a readable length. */
export const quoteName = (text: string): string => JSON.stringify(truncate(text, MAX_NAME_LENGTH));

export function formatPath(segments: PathSegments): string {
  return segments
    .map((segment, at) => {
      if (typeof segment === 'number') return `[${segment}]`;
      const plain = segment.length <= MAX_NAME_LENGTH && /^[\p{L}_$][\p{L}\p{N}_$-]*$/u.test(segment);
      return plain ? `${at > 0 ? '.' : ''}${segment}` : `[${quoteName(segment)}]`;
    })
    .join('');
}

export const hasErrors = (findings: readonly Finding[]): boolean =>
  findings.some(({ severity }) => severity === 'error');

export function createFinding(
  code: FindingCode,
  segments: PathSegments,
  message: string,
  hint: string,
): Finding {
  return { severity: FINDING_CODES[code], code, path: formatPath(segments), segments, message, hint };
}

/** Gathers findings, a bounded number of each code. */
export class FindingCollector {
  readonly findings: Finding[] = [];
  readonly #counts = new Map<FindingCode, number>();
  readonly #unusable = new Set<string>();

  /** Says nothing more about this place or what lies below it, since later checks see a placeholder there. */
  markUnusable(segments: PathSegments): void {
    this.#unusable.add(formatPath(segments));
  }

  /** A hint that is costly to work out can be given as a function. */
  add(
    code: FindingCode,
    segments: PathSegments,
    message: string,
    hint: string | (() => string),
    more: Partial<Pick<Finding, 'severity' | 'trace' | 'line'>> = {},
  ): void {
    const count = this.#counts.get(code) ?? 0;
    if (count > MAX_FINDINGS_PER_CODE || this.#isUnusable(segments)) return;
    this.#counts.set(code, count + 1);
    if (count < MAX_FINDINGS_PER_CODE) {
      const made = createFinding(code, segments, message, typeof hint === 'string' ? hint : hint());
      this.findings.push({ ...made, ...more });
    } else {
      const message = `Only the first ${MAX_FINDINGS_PER_CODE} findings of the kind ${code} are listed.`;
      this.findings.push(createFinding('more_findings', [], message, 'Mend those, then validate again.'));
    }
  }

  #isUnusable(segments: PathSegments): boolean {
    return (
      this.#unusable.size > 0 &&
      segments.some((_, at) => this.#unusable.has(formatPath(segments.slice(0, at + 1))))
    );
  }
}
