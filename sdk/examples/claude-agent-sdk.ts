// node claude-agent-sdk.ts WORKFLOW TASK
import { openSession } from '@statewright/sdk';
import { query } from '@statewright/sdk/claude';

const [workflow = 'bugfix', task = 'Make the tests pass.'] = process.argv.slice(2);

const session = await openSession({ workflow, task });
const messages = query(session, {
  prompt: task,
  options: { allowedTools: ['Read', 'Edit', 'Write', 'Bash'], settingSources: [], maxTurns: 50 },
});
for await (const message of messages) {
  if (message.type === 'result' && message.subtype === 'success') console.log(message.result);
}
process.exitCode = (await session.close()).status === 'completed' ? 0 : 1;
