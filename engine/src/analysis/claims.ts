import { listWorkflows } from '../language/compile.ts';
import { OBSERVED } from '../language/conditions.ts';
import type { Condition, Edge, State, Workflow } from '../language/workflow.ts';
import { memoize } from '../memoize.ts';
import { compareValues } from '../rules/guards.ts';
import { listCheckCommands, mayCallTool, mayChangeProject, mayRunCommand } from './abilities.ts';

export interface ClaimSubject {
  kind: 'tool' | 'command' | 'state';
  name: string;
}
export interface Prerequisite {
  kind: 'approval' | 'check' | 'state';
  name: string;
}

const isGated = (state: State, event: string): boolean =>
  !!state.events.get(event)?.some((edge) => edge.approval);

/** The workflows in which a name counts: the asserting one if it has the name, otherwise those it invokes that do. */
export function findDefiningWorkflows(root: Workflow, { kind, name }: Prerequisite): Workflow[] {
  const has = ({ states, checks }: Workflow): boolean =>
    kind === 'approval'
      ? [...states.values()].some((state) => isGated(state, name))
      : (kind === 'state' ? states : checks).has(name);
  return has(root) ? [root] : listWorkflows(root).filter(has);
}

/** Whether a condition holds when one field has this value; undefined when that depends on other fields. */
function createPartialEvaluator(
  field: string,
  value: string | undefined,
): (condition: Condition) => boolean | undefined {
  const truth: (condition: Condition) => boolean | undefined = memoize((condition) => {
    if (condition.kind === 'compare')
      return condition.field === field ? compareValues(value, condition.op, condition.value) : undefined;
    const parts = [condition.of].flat().map(truth);
    const deciding = condition.kind === 'any';
    const result = parts.includes(deciding) ? deciding : parts.includes(undefined) ? undefined : !deciding;
    return condition.kind === 'not' && result !== undefined ? !result : result;
  });
  return truth;
}

/** One statement "SUBJECT only after PREREQUISITE". Its methods are what the search asks at each state and edge. */
export class Claim {
  readonly #subject: ClaimSubject;
  readonly #prerequisite: Prerequisite;
  readonly #subjectWorkflows: Workflow[];
  readonly #prerequisiteWorkflows: Workflow[];
  readonly #unlessPassed: ReturnType<typeof createPartialEvaluator>[];

  constructor(root: Workflow, subject: ClaimSubject, after: Prerequisite) {
    this.#subject = subject;
    this.#prerequisite = after;
    this.#subjectWorkflows = findDefiningWorkflows(root, { kind: 'state', name: subject.name });
    this.#prerequisiteWorkflows = findDefiningWorkflows(root, after);
    this.#unlessPassed = ['fail', undefined].map((value) =>
      createPartialEvaluator(OBSERVED + after.name, value),
    );
  }

  /** An approval and a visit stay true for the rest of the run; a check does not. */
  get isPermanent(): boolean {
    return this.#prerequisite.kind !== 'check';
  }

  forbidsEntering(workflow: Workflow, state: State): boolean {
    const { kind, name } = this.#subject;
    return kind === 'state' && name === state.name && this.#subjectWorkflows.includes(workflow);
  }

  forbidsWorking(workflow: Workflow, state: State, onlyReading: boolean): boolean {
    const { kind, name } = this.#subject;
    if (kind === 'command') return mayRunCommand(workflow, state, name, onlyReading);
    return kind === 'tool' && mayCallTool(state, name, onlyReading);
  }

  metByEntering(workflow: Workflow, state: State): boolean {
    return (
      this.#prerequisite.kind === 'state' &&
      this.#prerequisite.name === state.name &&
      this.#prerequisiteWorkflows.includes(workflow)
    );
  }

  /** `passedOver` are edges whose guards must have failed for this one to be taken. */
  metByTaking(workflow: Workflow, edge: Edge, passedOver: readonly Edge[] = []): boolean {
    const { kind, name } = this.#prerequisite;
    if (kind === 'state' || !this.#prerequisiteWorkflows.includes(workflow)) return false;
    if (kind === 'approval') return edge.event === name && edge.approval !== undefined;
    return this.#unlessPassed.every(
      (truth) =>
        edge.conditions.some((condition) => truth(condition) === false) ||
        passedOver.some(({ conditions }) => conditions.every((condition) => truth(condition) === true)),
    );
  }

  /** Whether work in this state can undo a passed check: by a change, or by running it again. */
  lostByWorking(workflow: Workflow, state: State): boolean {
    if (this.isPermanent) return false;
    const commands = this.#prerequisiteWorkflows.flatMap((home) =>
      listCheckCommands(home, [this.#prerequisite.name]),
    );
    return (
      mayChangeProject(state, this.#subject.kind === 'command' ? this.#subject.name : undefined) ||
      state.exitChecks.includes(this.#prerequisite.name) ||
      commands.some((command) => mayRunCommand(workflow, state, command, false))
    );
  }
}
