// The engine's own objects in responses. The gateway passes them on unchecked. Their schemas in the OpenAPI document
// are generated from these types: see gateway/src/http/openapi.test.ts.
import type * as engine from '@statewright/engine/internal';
import type { UndoPlan } from '@statewright/engine/tree-facts';
import { opaqueObject } from './common.ts';

export interface EngineTypes {
  RunSnapshot: engine.RunSnapshot;
  ObservedActivity: engine.ObservedActivity;
  Outcome: engine.Outcome;
  RunEvent: engine.RunEvent;
  StepInput: engine.StartInput | engine.Input;
  EngineRun: engine.Run;
  /** The request as the engine keeps it. The approvals of the HTTP interface say more. */
  PendingApproval: engine.Approval;
  CostReport: engine.CostReport;
  CommandEnvironment: engine.CommandEnvironment;
  UndoPlan: UndoPlan;
  PathStep: engine.PathStep;
  WorkflowDefinition: engine.Definition;
  StateDefinition: engine.StateDefinition;
  FieldDefinition: engine.FieldDefinition;
}

export const engineObject = <Name extends keyof EngineTypes>(name: Name, description: string) =>
  opaqueObject<EngineTypes[Name]>(description).meta({ description, component: name });
