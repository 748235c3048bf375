// node ai-sdk.ts WORKFLOW TASK
import { anthropic } from '@ai-sdk/anthropic';
import { openSession } from '@statewright/sdk';
import { govern } from '@statewright/sdk/ai';
import { generateText, stepCountIs, tool } from 'ai';
import { exec } from 'node:child_process';
import { readFile, writeFile } from 'node:fs/promises';
import { promisify } from 'node:util';
import { z } from 'zod';

const [workflow = 'bugfix', task = 'Make the tests pass.'] = process.argv.slice(2);
const shell = promisify(exec);
const file = z.object({ path: z.string() });
const text = file.extend({ content: z.string() });
const tools = {
  read_file: tool({ inputSchema: file, execute: ({ path }) => readFile(path, 'utf8') }),
  write_file: tool({ inputSchema: text, execute: ({ path, content }) => writeFile(path, content) }),
  bash: tool({
    inputSchema: z.object({ command: z.string() }),
    execute: async ({ command }) => ({ ...(await shell(command)), exitCode: 0 }),
  }),
};

const session = await openSession({ workflow, task });
const agent = govern(session, { model: anthropic('claude-sonnet-4-5'), tools });
console.log((await generateText({ ...agent, prompt: task, stopWhen: stepCountIs(50) })).text);
process.exitCode = (await session.close()).status === 'completed' ? 0 : 1;
