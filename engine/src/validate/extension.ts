import { getOwn, isRecord } from '../json.ts';
import { resolveBase, type BaseResolution, type NamedWorkflows } from '../language/bases.ts';
import {
  allowsAllWhenAbsent,
  applyExtension,
  getBaseName,
  isListChange,
  withoutItems,
} from '../language/extension.ts';
import { LIMITS } from '../limits.ts';
import { TEMPLATES } from '../templates/index.ts';
import { formatCount } from '../text.ts';
import { findExceededLimit } from './bounds.ts';
import { quoteName, type FindingCollector } from './findings.ts';
import { createSpellChecker, listNames } from './spelling.ts';

function reportUnusableBase(
  report: FindingCollector,
  { problem, names }: BaseResolution & { names: string[] },
): void {
  const name = names.at(-1) ?? '';
  if (problem === 'missing') {
    const meant = createSpellChecker(Object.keys(TEMPLATES), 3)(name);
    const hint =
      meant && meant !== name
        ? `Did you mean "${meant}"?`
        : 'Publish it first. On the command line, give its file too, as FILE or NAME=FILE.';
    report.add(
      'missing_base',
      ['extends'],
      `There is no template or workflow ${quoteName(name)} to extend.`,
      hint,
    );
  } else if (problem === 'circle') {
    const hint = `Give this workflow a name of its own, such as ${quoteName(`my-${name}`)}, or extend another.`;
    report.add(
      'extends_cycle',
      ['extends'],
      `The workflow would extend itself, through ${listNames(names)}.`,
      hint,
    );
  } else {
    const message = `Workflows extend each other more than ${LIMITS.extendsDepth} levels deep.`;
    report.add('limit', ['extends'], message, 'Move the changes of some of them into one.');
  }
}

/** Reports changes that do less, or more, than they seem to. */
function checkChanges(report: FindingCollector, change: unknown, base: unknown, at: string[]): void {
  const inherited = Array.isArray(base) ? base : [];
  if (at[0] === 'context') return;
  if (isListChange(change)) {
    if (base == null && allowsAllWhenAbsent(at)) {
      const message =
        'The extended workflow has no such list, so it allows everything and this changes nothing.';
      return report.add('no_effect', at, message, 'Write the whole list, or block what you do not want.');
    }
    for (const item of withoutItems(change.remove ?? [], inherited)) {
      const message = `The extended workflow has no entry ${quoteName(typeof item === 'string' ? item : JSON.stringify(item))} here.`;
      report.add('no_effect', [...at, 'remove'], message, 'Write it exactly as that workflow does.');
    }
  } else if (Array.isArray(change)) {
    const dropped = withoutItems(inherited, change).length;
    const hint = 'To keep what the extended workflow has and add to it, write {"add": […]}.';
    if (dropped > 0)
      report.add('replaced_list', at, `This list drops ${formatCount(dropped, 'inherited item')}.`, hint);
    else if (inherited.length === 0 && change.length > 0 && at[2] === 'allowed_commands')
      report.add('replaced_list', at, 'This list refuses the other commands that the state allowed.', hint);
  } else if (change === null && base === undefined && at.length === 2 && at[0] === 'states') {
    const message = `The extended workflow has no state ${quoteName(at[1] ?? '')} to remove.`;
    report.add('no_effect', at, message, 'Check its spelling.');
  } else if (isRecord(change) && isRecord(base))
    for (const [key, inner] of Object.entries(change))
      checkChanges(report, inner, getOwn(base, key), [...at, key]);
}

/** The whole workflow that a value stands for. Undefined, with an error, if what it extends cannot be used. */
export function checkExtension(
  report: FindingCollector,
  value: unknown,
  bases: NamedWorkflows,
  ownName?: string,
): { whole: unknown } | undefined {
  if (getBaseName(value) === undefined) return { whole: value };
  const excess = findExceededLimit(value);
  if (excess) return void report.findings.push(excess);
  const resolution = resolveBase(value, bases, ownName);
  if (resolution.problem) return void reportUnusableBase(report, resolution);
  checkChanges(report, value, resolution.base, []);
  return { whole: applyExtension(value, resolution.base) };
}
