// The published package. docs/engine.md describes each of these, and nothing else belongs here.
export { describe } from './calls/describe.ts';
export type { Action, Call, Facts } from './calls/types.ts';
export { compile } from './language/compile.ts';
export type { Definition } from './language/schema.ts';
export type { Workflow } from './language/workflow.ts';
export type { Input } from './run/inputs.ts';
export type { Outcome } from './run/outcomes.ts';
export type { Run } from './run/run.ts';
export { replay, start, step } from './run/step.ts';
export { TEMPLATES } from './templates/index.ts';
export { validate } from './validate/validate.ts';
