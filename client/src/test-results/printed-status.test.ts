import { expect, it } from 'vitest';
import { readPrintedStatus } from './printed-status.ts';

it.each([
  ['npm test; echo $?', '3 passing\n0\n', 0],
  ['npm test; echo $?', '0\n1\r\nwarning from stderr', 1],
  ['npm test; echo "--- exit: $? ---"', 'ok\n--- exit: 127 ---\n0', 127],
  ['pytest | tail; echo EXIT=${PIPESTATUS[0]}', 'EXIT=2', 2],
  ['npm test; echo $?', 'cut off', undefined],
  ['npm test', '0', undefined],
])('reads the status that %s printed', (command, output, status) =>
  expect(readPrintedStatus(output, command)).toBe(status),
);

it('believes a status that other output follows only if nothing there looks like another', () => {
  const command = 'npm test > log; echo $?; tail log';
  expect(readPrintedStatus('1\n2 passed\n', command)).toBe(1);
  expect(readPrintedStatus('1\n0\n', command)).toBeUndefined();
});
