// What the other packages of this repository use. It is not in the published package, and may change freely.
export { locate, resolvePath, type Location, type Place } from './calls/paths.ts';
export { countLines, readPatch, replacementsOf, targetsOf } from './calls/targets.ts';
export type * from './calls/types.ts';
export * from './language/schema.ts';
export * from './language/workflow.ts';
export { LIMITS } from './limits.ts';
export * from './run/inputs.ts';
export type * from './run/outcomes.ts';
export * from './run/run.ts';
export type * from './run/snapshot.ts';
export { SHELL_LEVELS, type ShellLevel } from './shell/types.ts';
export { describe, summarize } from './calls/describe.ts';
export { findTool, TOOLS, type Privilege, type Tool, type ToolKind } from './calls/tools.ts';
export { compile, needsWitness, workflowsOf } from './language/compile.ts';
export { conditionText } from './language/conditions.ts';
export { edgesOf, invokedBy, moveOf, targetOf } from './language/edges.ts';
export { isFailure } from './language/failure.ts';
export { listsTool, offersTool } from './rules/tools.ts';
export { advice, briefing } from './run/briefing.ts';
export { positionOf, type Position } from './run/position.ts';
export { replay, start, step } from './run/step.ts';
export { snapshot, witnessed } from './run/view.ts';
export { hashDefinition } from './files/hash.ts';
export { jsonSchema } from './files/json-schema.ts';
export { readWorkflows, type FoundWorkflow, type WorkflowFile } from './files/read.ts';
export { TEMPLATES } from './templates/index.ts';
export { tooLarge } from './validate/bounds.ts';
export {
  finding,
  FINDING_CODES,
  formatPath,
  hasErrors,
  type Finding,
  type FindingCode,
} from './validate/findings.ts';
export { validate, validateFile, validateText, type ValidateOptions } from './validate/validate.ts';
export { describePath, type PathStep } from './analysis/path.ts';
export {
  createSimulation,
  type Entry as SimulationEntry,
  type Simulation,
  type SimulationOptions,
  type SimulationResult,
} from './simulate/simulation.ts';
export { mismatchOf, readStep, type SimulationStep } from './simulate/steps.ts';
export { whatIf, type Difference, type WhatIf } from './simulate/what-if.ts';
export { listNamedPaths } from './shell/named-paths.ts';
export { PRIVILEGE_NAMES } from './analysis/abilities.ts';
export { costReport, type Cost, type CostReport, type ModelUsage, type StateCost } from './analysis/cost.ts';
export {
  diffSurface,
  surface,
  SURFACE_COLUMNS,
  type SurfaceChange,
  type SurfaceColumn,
  type SurfaceRow,
} from './analysis/surface.ts';
