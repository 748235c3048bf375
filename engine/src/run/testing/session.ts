import { describe } from '../../calls/describe.ts';
import { compile } from '../../language/compile.ts';
import { formatBriefing } from '../briefing.ts';
import { start, step } from '../step.ts';
import { takeSnapshot } from '../take-snapshot.ts';

export const PLACE = { root: '/project', cwd: '/project', home: '/home/dev', temp: ['/tmp'] };
export const lines = (count, text = 'line') =>
  Array.from({ length: count }, (_, index) => `${text} ${index}\n`).join('');

function freeze(value) {
  if (typeof value === 'object' && value !== null && !Object.isFrozen(value))
    Object.values(Object.freeze(value)).forEach(freeze);
  return value;
}

/** Drives a run as a host would. Each run is stored as JSON and frozen, so a step that changes its input fails. */
export function session(definition, { children, ...options } = {}) {
  const workflow = compile(definition, children);
  const begun = start(workflow, { type: 'start', at: 0, actor: 'main', ...options });
  let calls = 0;
  const self = {
    now: 0,
    run: begun.run,
    started: begun.outcome,
    events: [...begun.events],
    lastCall: '',
    input(input) {
      const next = step(workflow, freeze(JSON.parse(JSON.stringify(self.run))), {
        at: ++self.now,
        actor: 'main',
        ...input,
      });
      self.run = next.run;
      self.events.push(...next.events);
      return next.outcome;
    },
    /** Asks for a call without finishing it. Its file exists and is one line long, unless `facts` say otherwise. */
    ask(tool, input = {}, { facts, actor = 'main', id = `call-${++calls}`, proxied } = {}) {
      const path = input.file_path;
      const files = path ? { [path]: { real: path, exists: true, lines: 1 } } : {};
      const action = describe({ tool, input }, { ...PLACE, files, ...facts });
      self.lastCall = id;
      return self.input({
        type: 'action',
        call: id,
        actor,
        action: proxied ? { ...action, proxied } : action,
      });
    },
    finish: (result = {}, call = self.lastCall) =>
      self.input({ type: 'result', call, status: 'done', ...result }),
    call(tool, input, options = {}) {
      const outcome = self.ask(tool, input, options);
      if (outcome.verdict === 'allow') outcome.notes.push(...self.finish(options.result).notes);
      return outcome;
    },
    edit: (file_path, options) => self.call('Edit', { file_path, old_string: 'a', new_string: 'b' }, options),
    bash: (command, exitCode = 0, options = {}) =>
      self.call('Bash', { command }, { result: { exitCode }, ...options }),
    send: (event, data, more) => self.input({ type: 'transition', event, data, ...more }),
    decide: (decision, more) =>
      self.input({ type: 'decision', approval: self.run.pending?.number ?? 0, decision, ...more }),
    view: (actor) => takeSnapshot(workflow, self.run, actor),
    briefing: (actor) => formatBriefing(self.view(actor)),
  };
  return self;
}

/** A run in one working state with these fields. */
export const inState = (fields, top = {}, options = {}) =>
  session(
    {
      initial: 'work',
      states: { work: { on: { NEXT: 'end', AGAIN: 'work' }, ...fields }, end: { type: 'final' } },
      ...top,
    },
    options,
  );

export const END = { type: 'final' };
export const TESTS = {
  checks: { tests: { commands: ['pytest', 'npm test'], flags: ['-q'] } },
  guards: { green: { field: 'observed.tests', op: 'eq', value: 'pass' } },
};
