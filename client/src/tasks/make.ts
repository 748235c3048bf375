import { joinSteps, splitContinuedLines, stripLinePrefix, type TaskScripts } from './task.ts';

const ASSIGNMENT = /^(?:(?:export|override) +)?([\w.-]+)\s*(\?|\+|:{0,2})=\s*([^#]*)/;
const RULE = /^([^\s#:=][^#:=]*)::?(?!=)([^#;]*)(?:;(.*))?/;
const MAX_EXPANSION_DEPTH = 5;
const MAX_EXPANSION_CHARACTERS = 20_000;

interface Rule {
  prerequisites: string[];
  recipe: string[];
}

/** A variable that the file does not set comes from the environment, as it does in the shell. */
function expandVariables(text: string, variables: Map<string, string>): string {
  let expanded = text;
  for (let depth = 0; depth < MAX_EXPANSION_DEPTH && expanded.length < MAX_EXPANSION_CHARACTERS; depth++)
    expanded = expanded.replace(/\$\$|\$[({]([\w.-]+)[)}]/g, (whole, name?: string) =>
      name === undefined ? whole : (variables.get(name) ?? `\${${name}}`),
    );
  return expanded.replaceAll('$$', '$');
}

/** Reads the plain rules of a Makefile. Included files and pattern rules are not followed. */
export function parseMakefile(text: string): TaskScripts {
  const variables = new Map([
    ['MAKE', 'make'],
    ['RM', 'rm -f'],
  ]);
  const rules = new Map<string, Rule>();
  let open: Rule[] = [];
  for (const line of splitContinuedLines(text)) {
    const [, variable, operator, value = ''] = ASSIGNMENT.exec(line) ?? [];
    const [, targets, prerequisites = '', inline] = RULE.exec(line) ?? [];
    if (line.startsWith('\t')) for (const rule of open) rule.recipe.push(line);
    else if (variable) {
      const earlier = variables.get(variable);
      if (operator === '+') variables.set(variable, `${earlier ?? ''} ${value}`.trim());
      else if (operator !== '?' || earlier === undefined) variables.set(variable, value.trim());
    } else if (targets && !prerequisites.includes('=')) {
      const listNames = (words: string): string[] =>
        expandVariables(words, variables).match(/[^\s|]+/g) ?? [];
      open = listNames(targets).map((name) => {
        const rule = rules.get(name) ?? { prerequisites: [], recipe: [] };
        rule.prerequisites.push(...listNames(prerequisites));
        if (inline) rule.recipe.push(inline);
        rules.set(name, rule);
        return rule;
      });
    }
  }
  const toScript = (name: string, { prerequisites, recipe }: Rule): string =>
    joinSteps([
      ...prerequisites.filter((other) => rules.has(other)).map((other) => `make ${other}`),
      ...recipe.map((line) =>
        stripLinePrefix(
          expandVariables(
            line.replace(/(?<!\$)\$@/g, () => name),
            variables,
          ),
        ),
      ),
    ]);
  return new Map([...rules].map(([name, rule]) => [name, toScript(name, rule)]));
}
