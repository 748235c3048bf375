import { TEMPLATES } from '@statewright/engine/internal';
import { execFileSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { createFolder, oneStateWorkflow, setUpRunner } from '../testing/harness.ts';
import { HOMEWORK, homeworkModel, createPdf, UNRULY_MODELS } from '../testing/models.ts';
import { byState, call, inTurn, lastMessage, send, requestedState, offeredTools } from '../testing/ollama.ts';

const person = { answer: async () => 'yes' };

describe('a state with reads', () => {
  const text = { type: 'string' };
  const workflow = {
    initial: 'shared',
    context: { secret: 'SECRET-VALUE' },
    inputs: { topic: text },
    states: {
      shared: { instructions: 'PROMPT-SHARED', allowed_tools: ['Bash'], on: { DONE: 'first' } },
      first: {
        instructions: 'PROMPT-FIRST',
        model: 'one',
        reads: ['topic', 'task'],
        allowed_tools: ['Read'],
        output: { gist: text, aside: text },
        always: [{ target: 'second' }],
      },
      second: {
        instructions: 'PROMPT-SECOND',
        model: 'two',
        reads: ['gist'],
        allowed_tools: ['Edit'],
        output: {},
        on: {
          SHORTCUT: { target: 'end', guard: { field: 'secret', op: 'eq', value: 'other' } },
          DONE: 'last',
        },
      },
      last: { instructions: 'PROMPT-LAST', allowed_tools: [], on: { DONE: 'end' } },
      end: { type: 'final' },
    },
  };
  const script = () =>
    byState({
      shared: [call('Bash', { command: 'echo SHARED-OUTPUT' }), send('DONE')],
      first: [
        call('Read', { file_path: 'notes.txt' }),
        send('DONE', { gist: 'GIST-VALUE', aside: 'ASIDE-VALUE' }),
      ],
      second: [
        send('SHORTCUT'),
        call('Read', { file_path: 'notes.txt' }),
        send('DONE', { secret: 'mine' }),
        send('DONE'),
      ],
      last: [send('DONE')],
    });

  it("sends no other state's prompt, tools, output or undeclared fields, in refusals either", async () => {
    const { go, requests } = await setUpRunner(script(), {
      workflow,
      root: createFolder({ 'notes.txt': 'FILE-VALUE' }),
    });
    const { exit, run } = await go({ task: 'TASK-VALUE', input: ['topic=TOPIC-VALUE'] });
    const of = (state) => requests.filter((request) => requestedState(request) === state);
    const marks = (state) =>
      [...new Set(JSON.stringify(of(state)).match(/PROMPT-[A-Z]+|[A-Z]+-(VALUE|OUTPUT)/g))].sort();
    expect(marks('first')).toEqual(['FILE-VALUE', 'PROMPT-FIRST', 'TASK-VALUE', 'TOPIC-VALUE']);
    expect(marks('second')).toEqual(['GIST-VALUE', 'PROMPT-SECOND']);
    expect(marks('last')).not.toContain('FILE-VALUE');
    expect(marks('last')).not.toContain('PROMPT-FIRST');
    expect(of('second').map((request) => [request.model, ...offeredTools(request)].join())).toEqual(
      Array(4).fill('two,Edit,transition'),
    );
    expect([exit, run.frame.context.secret]).toEqual([0, 'SECRET-VALUE']);
  });

  it('starts afresh each time that it is entered', async () => {
    const again = oneStateWorkflow({ reads: [], on: { AGAIN: 'work', DONE: 'end' } });
    const { go, requests } = await setUpRunner(
      inTurn(call('Glob', { pattern: '*' }), send('AGAIN'), send('DONE')),
      { workflow: again },
    );
    await go();
    expect(requests[2].messages).toEqual(requests[0].messages);
  });
});

describe('inputs and outputs', () => {
  const inputs = {
    count: { type: 'integer', required: true },
    code: { type: 'string' },
    sheet: { type: 'file' },
  };

  it('reads each input in its declared type', async () => {
    const { go } = await setUpRunner(() => send('DONE'), { workflow: oneStateWorkflow({}, { inputs }) });
    const { run } = await go({ task: undefined, input: ['count=3', 'code=007=x', 'sheet=./pages.mjs'] });
    expect(run.frame.context).toEqual({ count: 3, code: '007=x', sheet: 'pages.mjs' });
  });

  it.each([
    [[], 'count is missing'],
    [['count=three'], 'count must be integer'],
    [['count'], 'NAME=VALUE'],
    [['count=1', 'colour=red'], 'colour is not one of them'],
    [['count=1', 'sheet=../other.pdf'], 'a file in the working folder'],
  ])('refuses the inputs %j before any model call', async (input, message) => {
    const { go } = await setUpRunner(() => send('DONE'), { workflow: oneStateWorkflow({}, { inputs }) });
    await expect(go({ input })).rejects.toThrow(message);
  });

  it('takes a file as output only once it exists, and fields beside the event too', async () => {
    const workflow = oneStateWorkflow(
      { output: { report: { type: 'file' } } },
      { meta: { result: ['report'] } },
    );
    const deliver = call('transition', { event: 'DONE', report: 'r.md' });
    const { go, requests } = await setUpRunner(
      inTurn(deliver, call('Write', { file_path: 'r.md', content: 'x' }), deliver),
      { workflow },
    );
    expect((await go()).all('result')).toMatchObject([{ files: ['r.md'] }]);
    expect(lastMessage(requests[1])).toContain('must name a file that exists');
  });
});

describe('homework', () => {
  const options = { task: undefined, input: ['request=Homework: questions 1 and 2', 'sheet=sheet 3.pdf'] };
  const setUpHomework = (script) =>
    setUpRunner(script, {
      workflow: 'homework',
      root: createFolder({ 'sheet 3.pdf': createPdf(HOMEWORK.text) }),
    });

  it('goes from a real PDF through the pause to a Word file with equation markup', async () => {
    const { go, root, requests } = await setUpHomework(homeworkModel());
    const paused = await go(options);
    expect([paused.exit, paused.all('question')[0].fields]).toEqual([3, { wanted: 'Questions 1 and 2' }]);
    const { exit, path, all } = await go({ resume: paused.id, answer: 'yes' });
    expect([exit, path]).toEqual([0, ['reading', 'solving', 'converting', 'verifying', 'done']]);
    expect(lastMessage(requests.find((request) => requestedState(request) === 'solving'))).toContain(
      'Solve x^2 - 5x + 6 = 0.',
    );
    expect(all('result')[0].files).toEqual(['answers.docx']);
    expect(String(execFileSync('unzip', ['-p', 'answers.docx', 'word/document.xml'], { cwd: root }))).toMatch(
      /<m:oMath>.*<m:f>/s,
    );
  });

  it('takes the other exit for a text that is no assignment', async () => {
    const { go } = await setUpHomework(homeworkModel());
    expect((await go({ ...options, input: ['request=See you at lunch'] })).path).toEqual(['no_assignment']);
  });

  it.each(Object.keys(UNRULY_MODELS))(
    'keeps a model that %s on the drawn edges, and short of the end',
    async (kind) => {
      const { go, root } = await setUpHomework(UNRULY_MODELS[kind]());
      const { exit, all } = await go(options, { person });
      for (const { from, to } of all('transition'))
        expect(JSON.stringify(TEMPLATES.homework.states[from])).toContain(`"${to}"`);
      expect([exit, readdirSync(root)]).toEqual([1, ['sheet 3.pdf']]);
    },
  );

  it('is walked to its end by echo, with no Ollama, no file touched and no claim of formulas', async () => {
    const { go, requests, root } = await setUpHomework(homeworkModel());
    const { exit, path, all } = await go({ ...options, model: 'echo' }, { person });
    expect([exit, path.at(-1), requests, readdirSync(root)]).toEqual([
      0,
      'done_unverified',
      [],
      ['sheet 3.pdf'],
    ]);
    expect(all('result')[0].fields.summary).toBe('(echo) summary');
    expect(all('notice')[0].message).toContain('not a model');
  });
});
