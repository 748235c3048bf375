import { useScratch } from '@statewright/client/testing';
import { expect, it } from 'vitest';
import { createFixtureReader } from '../testing/recorded.ts';
import { parseCall, parseResult } from './translate.ts';

const payload = createFixtureReader('codex');
const scratch = useScratch();
const after = (transcript) =>
  parseResult({ ...payload('post-codemode-bash'), transcript_path: scratch.write('t.jsonl', transcript) });

it.each([
  ['pre-apply-patch', { tool: 'Patch', input: { patch: expect.stringContaining('*** Update File: a.txt') } }],
  ['pre-view-image', { tool: 'Read', input: { file_path: 'a.txt' } }],
  ['pre-spawn-agent', { tool: 'Agent' }],
  ['pre-mcp', { tool: 'mcp__gw__get_state' }],
])('translates %s', (name, call) => expect(parseCall(payload(name))).toMatchObject(call));

it("takes a command's exit code and folder from the transcript", async () => {
  const line = JSON.stringify(payload('transcript-command-completed'));
  expect(await after(`half a line"\n${line}\n`)).toMatchObject({ exit_code: 3, cwd: '/home/dev/project' });
});

it("gives no exit code when the transcript has only another command's, even one that names this call", async () => {
  const other = payload('transcript-command-completed');
  Object.assign(other.payload.item, { id: 'other', exit_code: 0, command: [other.payload.item.id] });
  expect(await after(JSON.stringify(other))).not.toHaveProperty('exit_code');
});
