// What the other packages of this repository use. It is not in the published package, and may change freely.
export { locatePath, resolvePath, type PathLocation, type Place } from './calls/paths.ts';
export { countLines, readPatch, listReplacements, listCallTargets } from './calls/targets.ts';
export type * from './calls/types.ts';
export * from './language/schema.ts';
export {
  ladderRungSchema,
  LIMIT_ROWS,
  SURFACE_COLUMNS,
  type LimitField,
  type LimitSection,
  type StateLimit,
  type SurfaceColumn,
} from './language/state-limits.ts';
export * from './language/workflow.ts';
export { LIMITS } from './limits.ts';
export * from './run/inputs.ts';
export type * from './run/outcomes.ts';
export * from './run/run.ts';
export type * from './run/snapshot.ts';
export { SHELL_LEVELS, type ShellLevel } from './shell/types.ts';
export { describe, summarizeAction } from './calls/describe.ts';
export { findTool, TOOLS, type Privilege, type Tool, type ToolKind } from './calls/tools.ts';
export { compile, needsObservedChecks, listWorkflows } from './language/compile.ts';
export { describeCondition } from './language/conditions.ts';
export { listEdges, listInvokedWorkflows, parseMove, getMoveTarget } from './language/edges.ts';
export { isFailureState } from './language/failure.ts';
export { listsTool, offersTool } from './rules/tools.ts';
export { formatAdvice, formatBriefing } from './run/briefing.ts';
export { getPosition, type Position } from './run/position.ts';
export { replay, start, step } from './run/step.ts';
export { takeSnapshot, getObservedActivity } from './run/take-snapshot.ts';
export { hashDefinition } from './files/hash.ts';
export { buildJsonSchema } from './files/json-schema.ts';
export { readWorkflows, type FoundWorkflow, type WorkflowFile } from './files/read.ts';
export { TEMPLATES } from './templates/index.ts';
export { createTooLargeFinding } from './validate/bounds.ts';
export {
  createFinding,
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
  type SimulationEntry,
  type Simulation,
  type SimulationOptions,
  type SimulationResult,
} from './simulate/simulation.ts';
export { findMismatch, parseSimulationStep, type SimulationStep } from './simulate/steps.ts';
export { replayWhatIf, type OutcomeDifference, type WhatIfReport } from './simulate/what-if.ts';
export { listNamedPaths } from './shell/named-paths.ts';
export { PRIVILEGE_NAMES } from './analysis/abilities.ts';
export {
  buildCostReport,
  type Cost,
  type CostReport,
  type ModelUsage,
  type StateCost,
} from './analysis/cost.ts';
export { diffSurface, buildSurface, type SurfaceChange, type SurfaceRow } from './analysis/surface.ts';
