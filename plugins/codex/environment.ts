// Codex applies the person's rules only to a line that it can read as plain commands, and `unset` or `export` makes
// a line unreadable to it. Inside one quoted word of `eval` they do not, so those rules go on matching.
import { prefixEnvironment, quoteShellWord } from '@statewright/client';
import type { CommandEnvironment } from '@statewright/engine/internal';

/** Codex applies this itself and asks about the patch again. Behind a prefix it would run as an unseen program. */
const LONE_PATCH =
  /^\s*(?:cd\s[^\n;&|]+&&\s*)?apply_?patch\s*<<-?\s*(['"]?)(\w+)\1[ \t]*\n(?:(?!\2\n)[^\n]*\n)*\2\s*$/;

/** The shell matches the names, since Codex does not show the bridge its environment. */
function unsetMatching(patterns: string[]): string {
  const cases = patterns.map((pattern) =>
    pattern
      .split('*')
      .map((piece) => piece && quoteShellWord(piece))
      .join('*'),
  );
  return `for name in $(env | sed -n "s/^\\([A-Za-z_][A-Za-z0-9_]*\\)=.*/\\1/p"); do case $name in ${cases.join('|')}) unset "$name";; esac; done; `;
}

export function addEnvironment(command: string, env: CommandEnvironment): string {
  const patterns = env.unset.filter((name) => name.includes('*'));
  const named = { ...env, unset: env.unset.filter((name) => !patterns.includes(name)) };
  const steps = (patterns.length > 0 ? unsetMatching(patterns) : '') + prefixEnvironment('', named, {});
  if (steps === '' || LONE_PATCH.test(command)) return command;
  // Codex does not read the usual backslash before a quote as part of a plain word.
  return `eval '${steps.trimEnd().replaceAll("'", `'"'"'`)}'; ${command}`;
}
