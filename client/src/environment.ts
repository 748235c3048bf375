import type { CommandEnvironment } from '@statewright/engine/internal';
import { matchesWildcardPieces } from '@statewright/engine/targets';

/** One word of a POSIX shell, whatever it holds. */
export const quoteShellWord = (text: string): string =>
  /^[\w@%+:,./-]+$/.test(text) ? text : `'${text.replaceAll("'", `'\\''`)}'`;

/** The variables to remove. A name with `*` stands for those in `present` that it matches. */
export const listVariablesToUnset = ({ unset }: CommandEnvironment, present = process.env): string[] =>
  unset.flatMap((name) => {
    if (!name.includes('*')) return [name];
    return Object.keys(present).filter((variable) => matchesWildcardPieces(name.split('*'), variable));
  });

/** The variables that a command gets under a state's `blocked_env` and `env_overrides`. */
export function applyEnvironment(present: NodeJS.ProcessEnv, env: CommandEnvironment): NodeJS.ProcessEnv {
  const unset = new Set(listVariablesToUnset(env, present));
  return { ...Object.fromEntries(Object.entries(present).filter(([name]) => !unset.has(name))), ...env.set };
}

/** The command, run under the state's environment. For hosts that offer no other way to set it. */
export function prefixEnvironment(command: string, env: CommandEnvironment, present = process.env): string {
  const unset = listVariablesToUnset(env, present);
  const exports = Object.entries(env.set).map(
    ([name, value]) => `${quoteShellWord(name)}=${quoteShellWord(value)}`,
  );
  const steps = [
    ...(unset.length > 0 ? [`unset -- ${unset.map(quoteShellWord).join(' ')}`] : []),
    ...(exports.length > 0 ? [`export -- ${exports.join(' ')}`] : []),
  ];
  return [...steps, command].join('; ');
}
