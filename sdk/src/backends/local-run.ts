import type { WorkflowSource } from '@statewright/agent';
import {
  addRunFields,
  ASK_FOR_TREES,
  describeRunOnDisk,
  listStepNotes,
  toActionRequest,
  toCallVerdict,
  toResultRequest,
  toSendBack,
  toTurnEndRequest,
  workflowToolNeedsTrees,
  type HookReply,
  type HookRequest,
  type ReplyFields,
  type StepRequest,
} from '@statewright/api';
import { removeDiffs } from '@statewright/api/diffs';
import {
  compile,
  hasEndedQuietly,
  isEnforcing,
  listKnownTrees,
  MAIN_ACTOR,
  needsTrees,
  start,
  step,
  type Call,
  type Input,
  type Outcome,
  type Run,
  type StartInput,
  type Workflow,
} from '@statewright/engine/internal';
import { randomBytes } from 'node:crypto';

/** A run in this process's memory, which answers a hook's requests as the gateway does. */
export class LocalRun {
  readonly id = randomBytes(8).toString('hex');
  readonly name: string;
  readonly workflow: Workflow;
  run: Run;
  /** The latest call that had to wait for approval. */
  waitingCall?: Call;
  /** What happened between the agent's calls, and has yet to be told to it. */
  #news: string[] = [];

  constructor(source: WorkflowSource, how: Pick<StartInput, 'inputs' | 'bindings' | 'projectChecks'>) {
    this.name = source.name;
    this.workflow = compile(source.definition, source.children);
    const input = { ...how, type: 'start', locked: true, actor: MAIN_ACTOR, at: Date.now() } as const;
    const { run, outcome } = start(this.workflow, input);
    if (outcome.verdict === 'refused') throw new Error(outcome.reason);
    this.run = run;
  }

  /** Takes a step for the agent, and gathers what it has not been told yet. */
  applyAgentInput(request: StepRequest): { outcome: Outcome; notes: string[] } {
    const outcome = this.#apply(request);
    const input = { type: request.type, actor: request.actor ?? MAIN_ACTOR };
    return {
      outcome,
      notes: listStepNotes(this.workflow, { run: this.run, outcome }, input, this.takeNews()),
    };
  }

  /** Takes a step that the agent hears of later. */
  applyOtherInput(request: StepRequest): Outcome {
    const outcome = this.#apply(request);
    if ('notes' in outcome) this.#news.push(...outcome.notes);
    return outcome;
  }

  takeNews(): string[] {
    return this.#news.splice(0);
  }

  answerHook(request: HookRequest): HookReply {
    const fields = this.#handleEvent(request);
    const { id, name, workflow, run } = this;
    const reply: HookReply = {
      verdict: 'allow',
      notes: [],
      ...fields,
      governed: isEnforcing(run),
      pinned: false,
      capture: false,
      tools: request.tools,
      known_trees: listKnownTrees(run),
    };
    return addRunFields(reply, { id, name, url: '', workflow, run }, request.actor ?? MAIN_ACTOR, request);
  }

  #handleEvent(request: HookRequest): ReplyFields {
    const { actor, trees } = request;
    switch (request.event) {
      case 'call':
        return this.#handleCall(request);
      case 'result':
        return { notes: this.applyAgentInput(toResultRequest(request)).notes };
      case 'prompt':
        return { notes: this.applyAgentInput({ type: 'prompt', actor, trees }).notes };
      case 'stop':
        return toSendBack(this.#apply(toTurnEndRequest(request))) ?? { notice: this.#describe(request) };
      case 'tree':
        this.applyOtherInput({ type: 'tree', actor, trees });
        return {};
      case 'release':
        this.#apply({ type: 'stop', reason: request.reason });
        return {};
      case 'start':
      case 'status':
      case 'probe':
        return {};
    }
  }

  #handleCall(event: Extract<HookRequest, { event: 'call' }>): ReplyFields {
    const { id, call, trees, actor = MAIN_ACTOR } = event;
    if (event.own) {
      if (!trees && workflowToolNeedsTrees(this.run, call.tool)) return ASK_FOR_TREES;
      return trees ? this.#handleEvent({ ...event, event: 'tree' }) : {};
    }
    const request = toActionRequest(event);
    if (!trees && needsTrees(this.workflow, this.run, request.action, actor)) return ASK_FOR_TREES;
    const { outcome, notes } = this.applyAgentInput(request);
    if (outcome.verdict === 'pending') this.waitingCall = call;
    return { ...toCallVerdict(this.run, outcome, id), notes };
  }

  #describe({ trees }: HookRequest): string | undefined {
    const { name, workflow, run } = this;
    if (run.pending || hasEndedQuietly(workflow, run)) return undefined;
    return `Statewright: ${JSON.stringify(name)} ${describeRunOnDisk(workflow, run, trees)}`;
  }

  #apply(request: StepRequest): Outcome {
    const input = { ...request, actor: request.actor ?? MAIN_ACTOR, at: Date.now() } as Input;
    const { run, outcome } = step(this.workflow, this.run, removeDiffs(input));
    this.run = run;
    return outcome;
  }
}
