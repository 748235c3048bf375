import type { CommandEnvironment } from '@statewright/engine/internal';

/** One word of a POSIX shell, whatever it holds. */
export const quoteShellWord = (text: string): string =>
  /^[\w@%+:,./-]+$/.test(text) ? text : `'${text.replaceAll("'", `'\\''`)}'`;

/** The variables to remove. A name with `*` stands for those of the host's own that it matches. */
export const listVariablesToUnset = ({ unset }: CommandEnvironment): string[] =>
  unset.flatMap((name) => {
    if (!name.includes('*')) return [name];
    const pattern = new RegExp(`^${name.replace(/[^\w*]/g, '\\$&').replace(/\*+/g, '.*')}$`);
    return Object.keys(process.env).filter((present) => pattern.test(present));
  });

/** The command, run under the state's environment. For hosts that offer no other way to set it. */
export function prefixEnvironment(command: string, env: CommandEnvironment): string {
  const unset = listVariablesToUnset(env);
  const exports = Object.entries(env.set).map(
    ([name, value]) => `${quoteShellWord(name)}=${quoteShellWord(value)}`,
  );
  const steps = [
    ...(unset.length > 0 ? [`unset -- ${unset.map(quoteShellWord).join(' ')}`] : []),
    ...(exports.length > 0 ? [`export -- ${exports.join(' ')}`] : []),
  ];
  return [...steps, command].join('; ');
}
