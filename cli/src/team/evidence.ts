import type { ObservedActivity } from '@statewright/engine/internal';
import { section } from '../terminal/output.ts';

export const evidence = ({ files_edited, commands, checks }: ObservedActivity): string[] => [
  ...section('Files edited', files_edited),
  ...section(
    'Commands run',
    commands.map(({ command, exit_code }) => `exit ${exit_code ?? '?'}  ${command}`),
  ),
  ...section(
    'Checks',
    checks.map(
      ({ name, result, command, current }) =>
        `${name}: ${result}${current ? '' : ', but files have changed since'} (${command})`,
    ),
  ),
];
