import { EFFECTS, explain, permits, type Effect } from './effects.ts';
import { admitting, namesInner, type Entry } from './entries.ts';
import { fileEffects } from './files.ts';
import type { ShellPolicy } from './policy.ts';
import { FORM, isOpaque, roleOf, subject, type ParsedCommand, type Step } from './step.ts';
import type { ShellContext, ShellRefusal, ShellRuling } from './types.ts';
import { partsOf } from './witness.ts';

/** What the command around a step has settled for it. */
interface Outer {
  /** The entry that admitted it. */
  entry?: Entry | undefined;
  check?: boolean;
  granted?: boolean;
}

const changes = ({ kind }: Effect): boolean => EFFECTS[kind].changes;

/** Nobody who lists `pytest` means `--basetemp=src`, and nobody who lists `*test*` means `rm -rf tests`. */
function unmeantDestruction(step: Step, files: readonly Effect[], entry: Entry | undefined): ShellRefusal {
  if (!entry || entry.text === '*') return undefined;
  const { program, touches = [] } = entry.step ?? {};
  const onlyRuns = typeof program === 'object' && program.does === 'run' && touches.length === 0;
  if (entry.step && !onlyRuns) return undefined;
  const destroys = (entry.step ? files : [...step.effects, ...files]).find(({ kind }) => kind === 'destroy');
  return destroys && { rule: 'allowed_commands', why: explain(subject(step), destroys) };
}

/** Weighs each step against the level and `allowed_commands`, and gathers what the line changes. */
export class Weighing {
  readonly ruling: ShellRuling = { changes: false, files: [], unnamedFiles: false };
  /** The first one. */
  refusal: ShellRefusal;
  sawGranted = false;
  readonly #policy: ShellPolicy;
  readonly #context: ShellContext;
  readonly #granted: Set<Step>;
  readonly #checks: Set<Step>;

  constructor(policy: ShellPolicy, parsed: ParsedCommand, context: ShellContext) {
    this.#policy = policy;
    this.#context = context;
    this.#granted = partsOf(context.granted, parsed, context.place);
    this.#checks = partsOf(context.checks, parsed, context.place);
  }

  weigh(step: Step, outer: Outer = {}): void {
    const { own: files, redirects } = fileEffects(step, this.#context, this.ruling);
    const own = files.length > 0 ? [...step.effects, ...files] : step.effects;
    const ambient = own.filter((effect) => effect.ambient);

    const granted = outer.granted === true || this.#granted.has(step);
    const check = granted || outer.check === true || this.#checks.has(step);
    this.sawGranted ||= granted;
    this.ruling.changes ||= redirects.some(changes) || (check ? ambient : own).some(changes);

    const entry = (outer.entry && namesInner(outer.entry, step)) ?? this.#entryFor(step);
    this.refusal ??= granted ? this.#byLevel(step, ambient) : this.#command(step, own, entry, outer);
    if (!granted) this.refusal ??= unmeantDestruction(step, files, entry);
    this.refusal ??= this.#redirects(redirects, granted || entry !== undefined);
    for (const inner of step.inner)
      this.weigh(inner, inner.form.endsWith(FORM.configured) ? {} : { entry, check, granted });
  }

  /** Of the entries that match, the one that grants most. After the first refusal it no longer matters. */
  #entryFor(step: Step): Entry | undefined {
    const { level, allowed } = this.#policy;
    if (this.refusal || !allowed || level === 'none') return undefined;
    const matching = admitting(allowed, step);
    return matching.find((entry) => entry.step && !entry.reads) ?? matching[0];
  }

  #byLevel(step: Step, effects: readonly Effect[]): ShellRefusal {
    const beyond = effects.filter(({ kind }) => !permits(this.#policy.level, kind));
    const gravest = beyond.findLast(({ kind }) => EFFECTS[kind].level === 'any') ?? beyond.at(-1);
    return gravest && { rule: 'shell', why: explain(subject(step), gravest) };
  }

  #command(step: Step, effects: readonly Effect[], entry: Entry | undefined, outer: Outer): ShellRefusal {
    const { level, allowed } = this.#policy;
    if (level === 'none')
      return this.#isCompany(step, effects) && effects.length === 0
        ? undefined
        : { rule: 'shell', why: `${subject(step)} is a shell command, and this state has no shell.` };
    if (!allowed) return this.#byLevel(step, effects);

    const unvouched = effects.find(
      (effect) => effect.ambient ?? (entry?.reads && changes(effect) && !permits(level, 'edit')),
    );
    if (unvouched) return { rule: 'allowed_commands', why: explain(subject(step), unvouched) };
    // An entry that starts with a wildcard has no step, and grants nothing.
    if (entry?.step && !entry.reads && (!isOpaque(step) || isOpaque(entry.step))) return undefined;
    if (entry || outer.entry?.launches || this.#isCompany(step, effects)) return this.#byLevel(step, effects);
    return { rule: 'allowed_commands', why: `${subject(step)} is not among this state's allowed commands.` };
  }

  #isCompany(step: Step, effects: readonly Effect[]): boolean {
    const role = roleOf(step);
    if (step.words.length === 0 || role === 'shell' || (role === 'filter' && step.piped))
      return effects.every(({ kind }) => kind === 'scratch');
    return this.#policy.mayRead && this.#policy.level !== 'none' && effects.length === 0;
  }

  /** A listed command may always keep its output in a scratch file. */
  #redirects(effects: readonly Effect[], listed: boolean): ShellRefusal {
    const { level, allowed } = this.#policy;
    const refused = effects.find(({ kind }) =>
      kind === 'scratch' ? !listed && !permits(level, kind) : allowed !== undefined || !permits(level, kind),
    );
    if (!refused) return undefined;
    const scratchHint = permits(level, 'scratch') && refused.kind === 'write';
    const instead = scratchHint
      ? 'Use the Edit or Write tool, or send output to the temp folder.'
      : undefined;
    return { rule: 'shell', why: explain('A redirect', { ...refused, instead }) };
  }
}
