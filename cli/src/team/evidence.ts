import type { ObservedActivity } from '@statewright/engine/internal';
import { formatSection } from '../terminal/output.ts';

export const formatEvidence = ({ files_edited, commands, checks }: ObservedActivity): string[] => [
  ...formatSection('Files edited', files_edited),
  ...formatSection(
    'Commands run',
    commands.map(({ command, exit_code }) => `exit ${exit_code ?? '?'}  ${command}`),
  ),
  ...formatSection(
    'Checks',
    checks.map(
      ({ name, result, command, current }) =>
        `${name}: ${result}${current ? '' : ', but files have changed since'} (${command})`,
    ),
  ),
];
