import { joinSteps, splitContinuedLines, stripLinePrefix, type TaskScripts } from './task.ts';

const ASSIGNMENT = /^(?:export +)?([\w-]+)\s*:=\s*(["'])(.*)\2\s*$/;
const ALIAS = /^alias +([\w-]+)\s*:=\s*([\w-]+)/;
const RECIPE = /^@?([\w-]+)((?:"[^"]*"|'[^']*'|[^:"'])*):(?!=)([^#]*)/;
const PARAMETER = /([*+]?)\$?([\w-]+)(?:=("[^"]*"|'[^']*'|\S+))?/g;

/** The value of each parameter when the recipe is run with no arguments. */
const listDefaults = (parameters: string): [string, string][] =>
  [...parameters.matchAll(PARAMETER)].flatMap(([, mark, name = '', value]): [string, string][] =>
    value !== undefined || mark === '*' ? [[name, value?.replace(/^["']|["']$/g, '') ?? '']] : [],
  );

export function parseJustfile(text: string): TaskScripts {
  const lines = splitContinuedLines(text);
  const variables = lines.flatMap((line): [string, string][] => {
    const [, name, , value = ''] = ASSIGNMENT.exec(line) ?? [];
    return name ? [[name, value]] : [];
  });
  const scripts: TaskScripts = new Map();
  for (const [index, line] of lines.entries()) {
    const [, alias, target] = ALIAS.exec(line) ?? [];
    if (alias) scripts.set(alias, `just ${target}`);
    const [, name, parameters = '', dependencies = ''] = RECIPE.exec(line) ?? [];
    if (!name) continue;
    const values = new Map([...variables, ...listDefaults(parameters)]);
    const end = lines.findIndex((other, at) => at > index && /^\S/.test(other));
    const body = lines
      .slice(index + 1, end === -1 ? undefined : end)
      .map((step) =>
        step.replace(/\{\{\s*(.*?)\s*\}\}/g, (_, key: string) => values.get(key) ?? '$ARGUMENT'),
      );
    const needed = [...dependencies.matchAll(/\(([\w-]+)[^)]*\)|[\w-]+/g)].map(
      ([word, inner]) => inner ?? word,
    );
    // A recipe with a shebang is one script. Otherwise each line has its own shell.
    const steps = /^\s*#!/.test(body[0] ?? '') ? [body.slice(1).join('\n')] : body.map(stripLinePrefix);
    scripts.set(name, joinSteps([...needed.map((other) => `just ${other}`), ...steps]));
  }
  return scripts;
}
