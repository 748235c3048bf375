import type { ContextData, CostReport, RunStatus } from '@statewright/engine/internal';

/** What a run tells its watchers. `--json-events` prints each as a line, so names and fields are fixed. */
export type AgentEventBody =
  | {
      event: 'machine_loaded';
      workflow: string;
      run_id: string;
      states: string[];
      state: string;
      url?: string;
    }
  | {
      event: 'step_started';
      step: number;
      state: string;
      iteration: number;
      max_iterations: number | null;
      tools: string[];
      model: string;
    }
  | {
      event: 'llm_response';
      preview: string;
      state: string;
      workflow?: string;
      model: string;
      prompt_tokens: number;
      completion_tokens: number;
    }
  | { event: 'parse_fail'; preview: string }
  | { event: 'tool_call'; name: string; args_preview: string; subject: string }
  | {
      event: 'tool_result';
      name: string;
      result_preview: string;
      ok: boolean;
      exit_code?: number;
      diff?: string;
    }
  | { event: 'guard_blocked'; tool: string; state: string; rule: string; reason: string }
  | { event: 'check'; name: string; command: string; result: 'pass' | 'fail' }
  | { event: 'transition'; from: string; to: string; trigger: string; by: 'agent' | 'code' | 'person' }
  | { event: 'approval_gate'; message: string; state: string; url?: string }
  | { event: 'question'; question: string; fields: ContextData; state: string; url?: string }
  | {
      event: 'notice';
      kind: 'retry' | 'model' | 'context' | 'forced' | 'settings' | 'person' | 'result' | 'files';
      message: string;
    }
  | { event: 'result'; fields: ContextData; files: string[] }
  | { event: 'report'; report: CostReport }
  | { event: 'paused'; reason: string; resume?: string }
  | { event: 'completed'; steps: number; success: boolean; state: string; status: RunStatus }
  | { event: 'agent_failed'; error: string; resume?: string }
  | { event: 'aborted'; max_steps: number; resume?: string };

export type AgentEvent = AgentEventBody & { seq: number; time: string };
export type EmitEvent = (event: AgentEventBody) => void;

/** Numbers events from 1 and stamps their time. */
export function createEmitter(...listeners: ((event: AgentEvent) => void)[]): EmitEvent {
  let seq = 0;
  return (body) => {
    const event = { ...body, seq: ++seq, time: new Date().toISOString() };
    for (const listener of listeners) listener(event);
  };
}
