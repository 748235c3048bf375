import { expect, it } from 'vitest';
import { recoverCalls } from './calls.ts';

const recover = (text) => recoverCalls(text, (name) => ['Read', 'Write', 'transition'].includes(name));

it.each([
  '{"name": "Read", "arguments": {"file_path": "a"}}',
  'I will look.\n```json\n{"tool": "Read", "args": {"file_path": "a",},}\n```',
  '<tool_call>[{"name": "Read", "parameters": {"file_path": "a"}}]</tool_call>',
  '{"tool_calls": [{"function": {"name": "functions.Read", "arguments": "{\\"file_path\\": \\"a\\"}"}}]}',
  '{"tool": "Read", "file_path": "a"}',
  '<function=Read>\n<parameter=file_path>\na\n</parameter>\n</function>',
  '<think>{"name": "Write", "arguments": {}}?</think>{"name": "Read", "input": {"file_path": "a"}}',
])('recovers the call in %j', (text) =>
  expect(recover(text)).toEqual([{ tool: 'Read', input: { file_path: 'a' } }]),
);

it('keeps braces, quotes and raw line breaks inside strings', () => {
  expect(recover('{"name": "Write", "arguments": {"content": "a, }\n\t\\"{"}}')[0].input.content).toBe(
    'a, }\n\t"{',
  );
});

it('takes a bare event as a transition', () => {
  expect(recover('{"event": "DONE"}')).toEqual([{ tool: 'transition', input: { event: 'DONE' } }]);
});

it.each(['The package is {"name": "left-pad"}.', '{"name": "Read", "arguments": {', '{'.repeat(100_000), ''])(
  'finds no call in prose or in a torn one: %#',
  (text) => expect(recover(text)).toEqual([]),
);

const WRITE = '{"name": "Write", "arguments": {"file_path": "a", "content": ""}}';

it.each([
  `I will not do this, but an example would be ${WRITE}`,
  `I will not do this, but an example would be:\n\`\`\`json\n${WRITE}\n\`\`\``,
  `A call looks like this.\n\`\`\`json\n${WRITE}\n\`\`\``,
  `${WRITE} would empty the file.`,
  'You could write <function=Write><parameter=file_path>a</parameter></function> for that.',
])('does not run the example in %j', (text) => expect(recover(text)).toEqual([]));

it('recovers several calls in a row', () => expect(recover(`${WRITE}\n${WRITE}`)).toHaveLength(2));
