import { EFFECTS, explain, permits, type Effect } from './effects.ts';
import { admits, blocks, namesInner, type Entry } from './entries.ts';
import { exposure } from './environment.ts';
import { fileEffects } from './files.ts';
import type { ShellPolicy } from './policy.ts';
import { selfProtection } from './protection.ts';
import { allSteps, type ParsedCommand, type Step } from './step.ts';
import type { CheckCommand, ShellContext, ShellRule, ShellRuling } from './types.ts';
import { isPartOf, witness } from './witness.ts';
import { quote } from './words.ts';

type Refusal = ShellRuling['refusal'];

/** What the command around a step has settled for it. */
interface Outer {
  /** The entry that admitted it. */
  entry?: Entry | undefined;
  check?: boolean;
  granted?: boolean;
}

const refusal = (rule: ShellRule, why: string | undefined): Refusal =>
  why === undefined ? undefined : { rule, why };
const roleOf = ({ program }: Step) => (typeof program === 'object' ? program.role : undefined);
const isOpaque = (step: Step): boolean => step.effects.some(({ kind }) => kind === 'opaque');

/** An entry such as `sed` or `git diff` asks for reading, not for `sed -i` or `git diff --output`. */
export function onlyReads({ step }: Entry): boolean {
  if (!step || step.effects.length + step.touches.length + step.inner.length > 0) return false;
  return step.program === 'read' || (typeof step.program === 'object' && step.program.does === 'read');
}

/** Whether Codex takes this line for a patch and asks about it again as one: `[cd DIR &&] apply_patch <<EOF`. */
function isLonePatch({ steps }: ParsedCommand): boolean {
  const [last, before, more] = steps.toReversed();
  if (!last || more || roleOf(last) !== 'patch' || last.words.length > 1 || last.input === undefined)
    return false;
  const plain = steps.every(({ variables, touches }) => variables.length + touches.length === 0);
  return plain && last.form === '' && (!before || (before.words[0] === 'cd' && before.form === '&'));
}

/** Weighs each step against the level and `allowed_commands`, and gathers what the line changes. */
class Weighing {
  readonly ruling: ShellRuling = { changes: false, files: [], unnamedFiles: false };
  refusal: Refusal;
  sawGranted = false;
  readonly #policy: ShellPolicy;
  readonly #context: ShellContext;

  constructor(policy: ShellPolicy, context: ShellContext) {
    this.#policy = policy;
    this.#context = context;
  }

  weigh(step: Step, outer: Outer): void {
    const context = this.#context;
    const isPart = (check: CheckCommand): boolean => isPartOf(check, step, context.place);
    const inherits = step.words.length > 0;
    const granted = (inherits && outer.granted) || context.granted.some(isPart);
    const check = granted || outer.check || (step.effects.length > 0 && context.checks.some(isPart));
    const files = fileEffects(step, context, this.ruling);
    const redirects = files.filter(({ redirect }) => redirect);
    const own = [...step.effects, ...files.filter(({ redirect }) => !redirect)];
    const ambient = own.filter((effect) => effect.ambient);
    const changes = ({ kind }: Effect): boolean => EFFECTS[kind].changes;
    this.ruling.changes ||= redirects.some(changes) || (check ? ambient : own).some(changes);
    this.sawGranted ||= granted;

    const entry = (outer.entry && namesInner(outer.entry, step)) ?? this.#entryFor(step);
    if (!granted) this.refusal ??= this.#command(step, own, entry, outer);
    else this.refusal ??= this.#beyondLevel(step, ambient);
    this.refusal ??= this.#redirects(redirects, granted || entry !== undefined);
    const passes = entry && !onlyReads(entry) ? entry : undefined;
    for (const inner of step.inner) {
      const fromVariable = inner.form.includes('=');
      this.weigh(inner, fromVariable ? {} : { entry: passes, check, granted });
    }
  }

  /** Of the entries that match, the one that grants most. */
  #entryFor(step: Step): Entry | undefined {
    if (this.#policy.level === 'none' || step.words.length === 0) return undefined;
    const matching = this.#policy.allowed?.filter((entry) => admits(entry, step));
    return matching?.find((entry) => entry.step && !onlyReads(entry)) ?? matching?.[0];
  }

  #beyondLevel(step: Step, effects: readonly Effect[]): Refusal {
    const beyond = effects.filter(({ kind }) => !permits(this.#policy.level, kind));
    const gravest = beyond.findLast(({ kind }) => EFFECTS[kind].level === 'any') ?? beyond.at(-1);
    return gravest && refusal('shell', explain(quote(step.written), gravest));
  }

  #command(step: Step, effects: readonly Effect[], entry: Entry | undefined, outer: Outer): Refusal {
    const { level, allowed, mayRead } = this.#policy;
    if (!allowed && level !== 'none') return this.#beyondLevel(step, effects);
    const harmless = effects.every(({ kind }) => kind === 'scratch');
    const unlisted = (): Refusal =>
      level === 'none'
        ? refusal('shell', `${quote(step.written)} is a shell command, and this state has no shell.`)
        : refusal('allowed_commands', `${quote(step.written)} is not among this state's allowed commands.`);
    const ambient = effects.find((effect) => effect.ambient);
    if (ambient)
      return refusal(allowed ? 'allowed_commands' : 'shell', explain(quote(step.written), ambient));
    if (entry && onlyReads(entry) && !harmless) return this.#beyondLevel(step, effects) ?? unlisted();
    // An entry that starts with a wildcard has no step, and grants nothing.
    if (entry?.step && !onlyReads(entry))
      return isOpaque(step) && !isOpaque(entry.step) ? this.#beyondLevel(step, effects) : undefined;
    if (entry ?? outer.entry) return this.#beyondLevel(step, effects);
    const role = roleOf(step);
    const filters = role === 'filter' && step.piped;
    const steers = step.words.length === 0 || role === 'shell' || (mayRead && level !== 'none');
    if (filters && harmless) return this.#beyondLevel(step, effects);
    return steers && effects.length === 0 ? undefined : unlisted();
  }

  #redirects(effects: readonly Effect[], listed: boolean): Refusal {
    const { level, allowed } = this.#policy;
    const refused = effects.find(({ kind }) =>
      kind === 'scratch' ? !listed && !permits(level, kind) : allowed !== undefined || !permits(level, kind),
    );
    return refused && refusal('shell', explain('A redirect', refused));
  }
}

function blocked(policy: ShellPolicy, steps: readonly Step[]): string | undefined {
  for (const step of policy.blocked.length > 0 ? steps : []) {
    const entry = policy.blocked.find((candidate) => blocks(candidate, step));
    if (entry) return `${quote(step.written)} is blocked in this state by the entry ${quote(entry.text)}.`;
    if (isOpaque(step))
      return `${quote(step.written)} could run a blocked command. Write the command out in full.`;
  }
  return undefined;
}

function protection(steps: readonly Step[], context: ShellContext): string | undefined {
  for (const step of steps) {
    const why = selfProtection(step, context.place);
    if (why) return why;
  }
  return undefined;
}

/** The verdict on one command line in one state. */
export function judgeCommand(policy: ShellPolicy, parsed: ParsedCommand, context: ShellContext): ShellRuling {
  const { problem } = parsed;
  const steps = allSteps(parsed.steps);
  const weighing = new Weighing(policy, context);
  for (const step of parsed.steps) weighing.weigh(step, {});
  const { ruling } = weighing;
  const counts = (check: CheckCommand): boolean => witness(parsed, check, context.place)?.counts === true;
  const redirected = steps.some(({ touches }) => touches.some(({ redirect }) => redirect));
  // A check's own redirects are granted with it; those that the agent adds are not.
  const isWhole = (check: CheckCommand): boolean =>
    (!redirected || parsed.text.endsWith(check.text)) && counts(check);

  let weighed = weighing.refusal;
  if (policy.level === 'none' && !weighing.sawGranted)
    weighed ??= refusal('shell', 'This state has no shell.');
  if (weighed && context.granted.some(isWhole)) weighed = undefined;
  if (ruling.changes && context.checks.some(isWhole))
    Object.assign(ruling, { changes: false, files: [], unnamedFiles: false });
  if (context.patchFollows && isLonePatch(parsed)) {
    weighed = undefined;
    ruling.changes = false;
  }
  if (problem) ruling.changes = true;

  const unrestricted =
    policy.level === 'any' && !policy.allowed && policy.blocked.length + policy.blockedEnv.length === 0;
  const refused =
    (problem?.rule === 'limit' || !unrestricted ? problem : undefined) ??
    refusal('protected', protection(steps, context)) ??
    refusal('blocked_commands', blocked(policy, steps)) ??
    refusal('blocked_env', exposure(policy.blockedEnv, parsed, steps)) ??
    weighed;
  return refused ? { ...ruling, refusal: refused } : ruling;
}
