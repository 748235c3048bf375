// Runs inside a run's sandbox, and carries out the runner's operations on that run's files. A link that a command
// planted, or a git filter that it set up, therefore reaches no further than the command itself.
import { errorMessage } from '@statewright/client';
import { createInterface } from 'node:readline';
import { performOperation } from '../workdir/operations.ts';
import type { WorkerReply, WorkerRequest } from './worker-process.ts';

for await (const line of createInterface({ input: process.stdin })) {
  const { root, name, args } = JSON.parse(line) as WorkerRequest;
  const reply: WorkerReply = await performOperation(root, name, args).then(
    (result) => ({ result }),
    (error: unknown) => ({ error: errorMessage(error) }),
  );
  process.stdout.write(`${JSON.stringify(reply)}\n`);
}
