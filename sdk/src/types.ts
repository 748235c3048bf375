// The SDK's public types. They are published as they stand, so this file imports nothing.

export type Fields = Record<string, unknown>;

export interface SessionOptions {
  /** A workflow file, which runs in this process, or the name of a workflow at the gateway. */
  workflow: string;
  /**
   * The gateway's address and an agent key. They default to STATEWRIGHT_GATEWAY_URL and STATEWRIGHT_API_KEY, and then
   * to what `statewright setup` stored. With `false`, a name is that of a template, which runs in this process.
   */
  gateway?: false | { url: string; key: string };
  /** The folder that the tools work in. It defaults to the current one. */
  cwd?: string;
  /** What the agent is to do, as reviewers at the gateway see it. */
  task?: string;
  /** The values of the workflow's `inputs`. */
  inputs?: Fields;
  /** Go on with this unfinished run at the gateway. */
  runId?: string;
  /** Gets each line that is meant for a person, such as the link to an approval. They default to standard error. */
  onNotice?: (notice: string) => void;
  /** Decides the approvals of a run in this process. Without it, each is rejected. */
  onApproval?: (request: ApprovalRequest) => Decision | Promise<Decision>;
  /** Answers the questions of a run in this process. Without it, the run stays waiting. */
  onQuestion?: (question: string) => unknown;
}

export interface ApprovalRequest {
  message: string;
  /** What Statewright itself saw of the checks and the files, in one line. */
  evidence: string;
  state: string;
  /** The move that waits. `data` is the agent's claim, which nothing has checked. */
  transition?: { event: string; to: string; data: Fields };
  /** The call that waits. */
  call?: { tool: string; input: Fields };
}

/** The agent is shown the note. */
export type Decision = boolean | { approved: boolean; note?: string };

export interface RunInfo {
  id: string;
  workflow: string;
  state: string;
  /** Only `completed` means that the work is done. */
  status: 'active' | 'waiting' | 'paused' | 'completed' | 'failed' | 'abandoned';
  context: Fields;
  /** The model that the state asks for, if any. */
  model?: string;
  /** The run's page, if it is at a gateway. */
  url?: string;
}

export interface Abortable {
  signal?: AbortSignal;
}

export interface CallOptions extends Abortable {
  /** Handed to the tool as it is. */
  context?: unknown;
}

/** What the model is told of a tool. */
export interface ToolSpec {
  name: string;
  description?: string;
  /** A JSON Schema. */
  inputSchema?: Fields;
}

/** The tool of the workflow language that one of yours counts as. `fields` gives your name for each of its fields. */
export type JudgedAs = string | { tool: string; fields: Record<string, string> };

export interface Tool extends Omit<ToolSpec, 'name'> {
  judgeAs?: JudgedAs;
  /** A shell tool gives `{ exitCode, stdout, stderr }`. */
  execute(input: Fields, options: CallOptions): unknown;
}

export interface ToolResult {
  /** `refused`: the tool did not run. `failed`: it threw. */
  status: 'done' | 'refused' | 'failed';
  /** All that the model should be shown: the output, the error or the refusal, and then the notes. */
  text: string;
  /** What the tool returned or threw. */
  output?: unknown;
  /** What the workflow has to say besides. */
  notes: string[];
}

/** Your tools, and `statewright_transition`. */
export interface GovernedTools {
  /** Those that the current state allows. Ask before each request to the model. */
  list(): Promise<ToolSpec[]>;
  /** Runs a call if the workflow allows it, after any approval that it needs. Throws only when `signal` aborts. */
  call(name: string, input: unknown, options?: CallOptions): Promise<ToolResult>;
}

/** A call in the workflow language's tool and field names. */
export interface Call {
  /** No other call of the session may have it. */
  id: string;
  tool: string;
  input: Fields;
  /** Where it runs, if not in the session's folder. */
  cwd?: string;
  /** The subagent that makes it. */
  actor?: string;
  /** Folders that hold the agent's own plans and notes, which it may write in any state. */
  notesFolders?: string[];
}

export type Verdict =
  /** `command`, where given, must run in place of the call's own: it sets the state's environment first. */
  { allowed: true; notes: string[]; command?: string } | { allowed: false; reason: string };

export interface CallReport {
  id: string;
  /** `done`: it ran to its end, a command with any exit code. `background`: another report may follow. */
  status: 'done' | 'failed' | 'background';
  output?: string;
  /** The file that holds the whole output, if `output` is only a part. */
  outputFile?: string;
  exitCode?: number;
  actor?: string;
}

/** One run of a workflow. Once the run has ended, the agent can only read. */
export interface Session {
  /** The folder that the tools work in. */
  readonly cwd: string;
  /** The run as of the latest reply. */
  readonly run: RunInfo;
  /** The current state's instructions, rules and exits, for the model. */
  readonly briefing: string;
  wrapTools(tools: Record<string, Tool>): GovernedTools;
  /** Call it with each new prompt of the person's. */
  beginTurn(options?: Abortable): Promise<void>;
  /** Call it with the model's last message. If it gives a text, send that to the model and go on. */
  endTurn(message: string, options?: Abortable): Promise<string | undefined>;
  /** Abandons the run if it has not ended, and gives it. */
  close(): Promise<RunInfo>;

  /** For a framework that runs tools itself: which of these tools the current state allows. */
  filterTools(tools: string[]): Promise<string[]>;
  /** For such a framework: whether a call may run. Waits for any approval that it needs. */
  judge(call: Call, options?: Abortable): Promise<Verdict>;
  /** For such a framework: how an allowed call ended. Gives notes for the model. */
  report(report: CallReport, options?: Abortable): Promise<string[]>;
  /** Sends one of the state's events, as `statewright_transition` does. Waits for any approval that it needs. */
  transition(event: string, data?: Fields, options?: Abortable): Promise<ToolResult>;
}
