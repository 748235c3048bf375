// The log holds masked inputs, and must replay to the same run. So the step that counts is taken on the masked input,
// and this module makes sure that it has the verdict which the real input would have had.
import { REDACTED } from '@statewright/api/log';
import {
  listWorkflows,
  step,
  type ActionInput,
  type Input,
  type Run,
  type StepResult,
  type Workflow,
} from '@statewright/engine/internal';
import type { Redactor, Replacer } from './redactor.ts';

export interface MaskedStep {
  input: Input;
  result: StepResult;
}

/** To a shell, the brackets of the usual mask are a glob. This one is a plain word, and keeps a long token's prefix. */
const toPlainMask = (secret: string): string =>
  `${(secret.length >= 20 && /^\w{2,4}?[_-]/.exec(secret)?.[0]) || ''}redacted`;

const DECISIVE_FIELDS = new Set(['verdict', 'state', 'status', 'result', 'check', 'type']);

/** What a step decided and counted, without its free text. */
const summarizeEffect = ({ outcome: { verdict }, run }: StepResult): string =>
  JSON.stringify({ verdict, run }, (key, value: unknown) =>
    typeof value === 'string' && !DECISIVE_FIELDS.has(key) ? '' : value,
  );

/** Masks data for a run's context. A value that the workflow spells out stays, since a guard may compare with it. */
export function maskContextData<T>(redact: Redactor, workflow: Workflow, data: T): T {
  let rules: string | undefined;
  return redact(data, (secret, text) => {
    rules ??= JSON.stringify(listWorkflows(workflow).map(({ definition }) => definition));
    return rules.includes(JSON.stringify(text)) ? secret : REDACTED;
  });
}

function stepWithMaskedCall(redact: Redactor, workflow: Workflow, run: Run, real: ActionInput): MaskedStep {
  const take = (input: ActionInput) => ({ input, result: step(workflow, run, input) });
  const takeMasked = (replace: Replacer) => take(redact(real, replace));

  const secrets = new Set<string>();
  const usual = takeMasked((secret) => (secrets.add(secret), REDACTED));
  if (secrets.size === 0) return usual;

  const expected = step(workflow, run, real);
  const expectedEffect = summarizeEffect(expected);
  const isFaithful = ({ result }: MaskedStep) => summarizeEffect(result) === expectedEffect;
  const getRule = ({ outcome }: StepResult) => 'rule' in outcome && outcome.rule;
  if (isFaithful(usual) && getRule(usual.result) === getRule(expected)) return usual;
  const plain = takeMasked(toPlainMask);
  if (isFaithful(plain)) return plain;

  // The masked text is what got the call refused, as a blocked file name might. The refusal is logged with the call.
  if (expected.outcome.verdict === 'deny') {
    const reason = [...secrets].reduce(
      (text, secret) => text.replaceAll(secret, REDACTED),
      expected.outcome.reason,
    );
    return take({ ...usual.input, action: { ...usual.input.action, unreadable: reason } });
  }

  // A rule spells the text out, as a check's command may with a test database's password. Only that text stays.
  let best = { input: real, result: expected };
  const masked = new Set<string>();
  for (const secret of secrets) {
    masked.add(secret);
    const tried = takeMasked((found) => (masked.has(found) ? toPlainMask(found) : found));
    if (isFaithful(tried)) best = tried;
    else masked.delete(secret);
  }
  return best;
}

/** Takes a step, and returns it with the input as the log may hold it. */
export function takeMaskedStep(redact: Redactor, workflow: Workflow, run: Run, real: Input): MaskedStep {
  if (real.type === 'action') return stepWithMaskedCall(redact, workflow, run, real);
  const input = maskContextData(redact, workflow, real);
  return { input, result: step(workflow, run, input) };
}
