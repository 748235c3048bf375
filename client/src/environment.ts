import type { Environment } from '@statewright/engine';

/** One word of a POSIX shell, whatever it holds. */
export const quote = (text: string): string =>
  /^[\w@%+:,./-]+$/.test(text) ? text : `'${text.replaceAll("'", `'\\''`)}'`;

/** The command, run under the state's environment. For hosts that offer no other way to set it. */
export function scopeCommand(command: string, { unset, set }: Environment): string {
  const exports = Object.entries(set).map(([name, value]) => `${quote(name)}=${quote(value)}`);
  const steps = [
    ...(unset.length > 0 ? [`unset -- ${unset.map(quote).join(' ')}`] : []),
    ...(exports.length > 0 ? [`export -- ${exports.join(' ')}`] : []),
  ];
  return [...steps, command].join('; ');
}
