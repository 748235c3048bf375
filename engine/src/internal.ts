// What the other packages of this repository use. It is not in the published package, and may change freely.
export type { Place } from './calls/paths.ts';
export { readPatch } from './calls/targets.ts';
export type * from './calls/types.ts';
export { resolveDefinition } from './language/bases.ts';
export { applyExtension, deriveExtension, getBaseName } from './language/extension.ts';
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
export { describe, summarizeAction } from './calls/describe.ts';
export { findTool, TOOLS, type ToolKind } from './calls/tools.ts';
export { compile, needsObservedChecks, listWorkflows } from './language/compile.ts';
export { getMoveTarget, listInvokedWorkflows } from './language/edges.ts';
export { isFailureState } from './language/failure.ts';
export { listsTool, offersTool } from './rules/tools.ts';
export { COMMAND_OUTPUT_FIELD } from './run/state-command.ts';
export { formatAdvice, formatBriefing } from './run/briefing.ts';
export { getPosition, type Position } from './run/position.ts';
export { replay, start, step } from './run/step.ts';
export { formatTestCounts } from './tree/counts.ts';
export { takeSnapshot, getObservedActivity } from './run/take-snapshot.ts';
export { needsTrees } from './run/tool-call.ts';
export { describeStanding, listUnprovenChecks, hasEndedQuietly, isQuestion } from './run/turn-end.ts';
export type { Concern } from './tree/checkout.ts';
export { listWeakenings } from './tree/concerns.ts';
export { listKnownTrees, planUndo } from './tree/views.ts';
export { hashDefinition } from './files/hash.ts';
export { buildExtensionSchema, buildJsonSchema } from './files/json-schema.ts';
export { readWorkflows, type WorkflowFile } from './files/read.ts';
export { TEMPLATES } from './templates/index.ts';
export { createTooLargeFinding } from './validate/bounds.ts';
export { createFinding, formatPath, hasErrors, type Finding } from './validate/findings.ts';
export { validate, validateFile } from './validate/validate.ts';
export { type PathStep } from './analysis/path.ts';
export { createSimulation, type SimulationResult } from './simulate/simulation.ts';
export { findMismatch, parseSimulationStep, type SimulationStep } from './simulate/steps.ts';
export { allowCall, judgeAgain } from './suggest/allow-call.ts';
export { draftWorkflow, type WorkflowDraft } from './suggest/draft-workflow.ts';
export {
  getRefusal,
  listRecordedCalls,
  type RecordedCall,
  type RecordedRun,
} from './suggest/recorded-calls.ts';
export { allowsAnyCommand } from './suggest/widenings.ts';
export { replayWhatIf, type OutcomeDifference } from './simulate/what-if.ts';
export { listNamedPaths } from './shell/named-paths.ts';
export { PRIVILEGE_NAMES } from './analysis/abilities.ts';
export {
  buildCostReport,
  createRunCostCounter,
  type Cost,
  type CostReport,
  type ModelUsage,
  type StateCost,
} from './analysis/cost.ts';
export { diffSurface, buildSurface, type SurfaceChange, type SurfaceRow } from './analysis/surface.ts';
export * from './calls/project-commands.ts';
export { listAllPackages, listChangedPackages, selectSuites } from './project/coverage.ts';
export { listLastingPasses } from './rules/evidence.ts';
