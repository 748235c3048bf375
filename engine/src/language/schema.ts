import { z } from 'zod';
import { DETECTED_CHECKS } from '../project/checks.ts';
import { limitSchemas } from './state-limits.ts';
import { WEAKENING_KINDS } from '../tree/facts.ts';

// Objects are loose, so unknown keys survive; `null` in an optional field means absent.
// Read a definition from the checked input, not from zod's output, which drops a key named "__proto__".
const optional = <T extends z.ZodType>(type: T, description: string) => type.nullish().describe(description);
const name = z.string().min(1);
const names = z.array(name);
const named = <T extends z.ZodType>(value: T) => z.record(name, value);
const data = z.record(z.string(), z.unknown());

export const OPERATORS = [
  'eq',
  'neq',
  'gt',
  'gte',
  'lt',
  'lte',
  'in',
  'contains',
  'exists',
  'not_exists',
] as const;
export const FIELD_TYPES = ['string', 'number', 'integer', 'boolean', 'array', 'object', 'file'] as const;

export const comparisonSchema = z.looseObject({
  field: name.describe(
    'A context field or dotted path, or an observed one such as observed.<check> or observed.<check>.passed',
  ),
  op: z.enum(OPERATORS),
  value: z.unknown().optional().describe('Compared without coercion'),
});
export type Comparison = z.infer<typeof comparisonSchema>;

/** A guard's name, or a guard written in place. */
export type GuardRef = string | Guard;
export type Guard = Comparison | { all: GuardRef[] } | { any: GuardRef[] } | { not: GuardRef };

const guardRef: z.ZodType<GuardRef> = z.lazy(() => z.union([name, guardSchema]));
const guardSchema: z.ZodType<Guard> = z.union([
  comparisonSchema,
  z.looseObject({ all: z.array(guardRef).min(1) }),
  z.looseObject({ any: z.array(guardRef).min(1) }),
  z.looseObject({ not: guardRef }),
]);

const conditions = {
  guard: optional(guardRef, 'A guard that must pass'),
  guards: optional(z.array(guardRef), 'Guards that must all pass'),
};
const gate = {
  ...conditions,
  requires_approval: optional(z.boolean(), 'Wait for a person before moving'),
  approval_message: optional(z.string(), 'What the reviewer is asked'),
  on_reject: optional(name, 'Where a rejection leads; by default the run stays'),
};
const exits = {
  on_complete: name.describe('The state after success'),
  on_fail: optional(name, 'The state after failure; by default the workflow fails'),
};

export const targetEdgeSchema = z.looseObject({
  target: name.describe('A state, or $return in an interrupt handler'),
  ...gate,
});
export const branchSchema = z.looseObject({
  initial: name.describe('Where the branch starts'),
  terminal: name.describe('Where the branch is done'),
});
export const forkSchema = z.looseObject({
  branches: named(branchSchema),
  join: optional(z.enum(['all', 'any']), 'How many branches must be done; all by default'),
  ...exits,
});
export const forkEdgeSchema = z.looseObject({ fork: forkSchema, type: z.literal('fork').nullish(), ...gate });
export const invokeEdgeSchema = z.looseObject({
  invoke: name.describe('The workflow to run'),
  input: optional(data, "Laid over the invoked workflow's own context"),
  ...exits,
  ...gate,
});
const edgeSchema = z.union([name, targetEdgeSchema, forkEdgeSchema, invokeEdgeSchema]);
const transitionSchema = z.union([edgeSchema, z.array(edgeSchema).min(1)]);
export const alwaysSchema = z.looseObject({ target: name, ...conditions });

export const fieldSchema = z.looseObject({
  type: z.enum(FIELD_TYPES).describe('A file is held as its path in the working folder'),
  description: optional(z.string(), 'What the field should hold'),
  enum: optional(z.array(z.union([z.string(), z.number(), z.boolean()])).min(1), 'The only values allowed'),
});
export const inputSchema = fieldSchema.extend({
  required: optional(z.boolean(), 'A run cannot start without it'),
});
export const askSchema = z.looseObject({
  question: name.describe('Shown to the person'),
  into: name.describe('The context field that takes the answer'),
});
export const stateCommandSchema = z.looseObject({
  command: name.describe("A Bash command line, which the state's rules must allow"),
  args: optional(names, 'Context fields that are added to it, each as one quoted argument'),
  into: optional(name, 'The context field that takes what it prints'),
  exit_code_into: optional(name, 'The context field that takes its exit code'),
});

export const stateSchema = z.looseObject({
  type: optional(z.literal('final'), 'A final state ends the workflow'),
  outcome: optional(
    z.enum(['success', 'failure']),
    'What a final state means; by default read from its name',
  ),
  description: optional(z.string(), 'For people who read the workflow'),
  instructions: optional(z.string(), 'Shown to the agent on entry'),
  on: optional(
    named(transitionSchema),
    'Events and where they lead; in an array, the first whose guards pass',
  ),
  safe_next: optional(name, 'Where an unknown event leads'),
  ...limitSchemas,
  reads: optional(names, 'The runner starts a fresh conversation that sees only these context fields'),
  output: optional(
    named(fieldSchema),
    'Fields that data must hold to leave this state; no others may be written',
  ),
  always: optional(z.array(alwaysSchema).min(1), 'Taken without an event; the last entry has no guard'),
  ask: optional(askSchema, 'Wait for a person to answer, then follow always'),
  run_command: optional(stateCommandSchema, 'Run this command with no model, then follow always'),
  _position: optional(z.looseObject({ x: z.number(), y: z.number() }), 'Layout in the editor'),
});

export const resultSchema = z.looseObject({
  field: optional(name, 'A context field to show'),
  file: optional(name, 'A file in the working folder to offer'),
  format: optional(z.enum(['text', 'markdown', 'html']), 'How to show it; markdown by default'),
});

export const metaSchema = z.looseObject({
  description: optional(z.string(), 'Shown in lists'),
  default_model: optional(name, 'For states with no model'),
  capture_output: optional(z.boolean(), 'Keep tool input and output in the log'),
  failure_states: optional(names, 'Final states that mean failure'),
  approval_mode: optional(
    z.enum(['ui', 'external']),
    'Whether the hook shows the approval link; ui by default',
  ),
  approval_timeout: optional(z.number().positive(), 'Seconds until a pending approval counts as rejected'),
  self_approval: optional(z.boolean(), "false: the owner of the run's key cannot approve"),
  locked: optional(z.boolean(), 'Leaving the run needs approval; by default true if anything does'),
  mode: optional(z.enum(['enforce', 'observe']), 'observe logs what would be denied, and allows it'),
  report_only: optional(
    z.array(z.enum([...WEAKENING_KINDS, 'already_failing'])),
    'Weakened or failing tests that the person is only told of; the others need approval before a finish',
  ),
  turn_end_event: optional(
    name,
    'An event that is sent for the agent when it ends its turn, if its guards pass',
  ),
  idle_timeout: optional(z.number().positive(), 'Seconds without activity until an active run is abandoned'),
  soft_iterations: optional(z.boolean(), 'max_iterations only warns'),
  internal: optional(z.boolean(), 'Can be invoked but not loaded'),
  debug: optional(z.boolean(), 'Enables force_state'),
  result: optional(
    z.array(z.union([name, resultSchema])),
    'What to show at the end; a bare name is a context field',
  ),
  page: optional(z.string(), "HTML for the run's page, shown in a sandboxed frame"),
});

export const checkSchema = z.looseObject({
  commands: names.describe('Alternatives: any one of them proves the check'),
  flags: optional(names, 'Words that may be added to a command'),
  detect: optional(
    z.enum(DETECTED_CHECKS),
    "Use the project's own commands of this kind, where any are found",
  ),
  optional: optional(z.boolean(), 'With detect: it passes in a project that has no such commands'),
});
export const triggerSchema = z.looseObject({ file_pattern: name.describe('A glob from the project root') });
export const interruptSchema = z.looseObject({
  trigger: triggerSchema,
  target: name.describe('The state that handles it'),
});

export const onlyAfterSchema = z.looseObject({
  approval: optional(name, 'A gated event that a person has approved'),
  check: optional(name, 'A check that passes at that moment'),
  state: optional(name, 'A state that the run has been in'),
});
export const assertionSchema = z.looseObject({
  tool: optional(name, 'A tool that may be called only after'),
  command: optional(name, 'A command that may run only after'),
  state: optional(name, 'A state that may be entered only after'),
  only_after: onlyAfterSchema,
});

export const definitionSchema = z.looseObject({
  id: optional(name, "The workflow's name"),
  extends: optional(
    name,
    'A template or workflow to start from; the other fields then hold only what differs',
  ),
  initial: name.describe('The first state'),
  states: named(stateSchema),
  context: optional(data, 'Data that guards read and transitions add to'),
  guards: optional(named(guardSchema), 'Conditions, by name'),
  checks: optional(named(checkSchema), 'Commands whose result the hook witnesses, read as observed.<name>'),
  interrupts: optional(named(interruptSchema), 'Detours taken when a matching file is edited'),
  inputs: optional(named(inputSchema), 'What a person fills in to start'),
  assertions: optional(z.array(assertionSchema), 'Claims proved over the whole graph'),
  meta: optional(metaSchema, 'Settings of the whole workflow'),
});

export type Definition = z.infer<typeof definitionSchema>;
export type StateDefinition = z.infer<typeof stateSchema>;
export type TransitionDefinition = z.infer<typeof transitionSchema>;
export type EdgeDefinition = z.infer<typeof edgeSchema>;
export type TargetEdgeDefinition = z.infer<typeof targetEdgeSchema>;
export type ForkEdgeDefinition = z.infer<typeof forkEdgeSchema>;
export type InvokeEdgeDefinition = z.infer<typeof invokeEdgeSchema>;
export type FieldDefinition = z.infer<typeof inputSchema>;
export type StateCommand = z.infer<typeof stateCommandSchema>;
export type WorkflowMeta = z.infer<typeof metaSchema>;
export type Assertion = z.infer<typeof assertionSchema>;

/** Every workflow invoked at any depth, by the name under which it is invoked. */
export type ChildDefinitions = Readonly<Record<string, Definition>>;
