import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { afterAll, expect, it, onTestFinished } from 'vitest';
import { HOMEWORK, homeworkModel, createPdf } from '../../agent/src/testing/models.ts';
import { startOllama } from '../../agent/src/testing/ollama.ts';
import { startAgent } from './support/agent.ts';
import { lit, PATIENT, useEditor, violations } from './support/browser.ts';
import { button } from './support/controls.ts';

let ollama, model;
const editor = useEditor(async () => {
  ollama = await startOllama((request) => model(request));
  return { args: ['--runner'], env: { OLLAMA_URL: ollama.url } };
});
const result = (page) => page.getByRole('region', { name: 'Result' });
const inner = (page) => page.frameLocator('iframe').frameLocator('iframe');

const oneStep = (meta, more = {}) => ({
  meta,
  initial: 'writing',
  states: { writing: { on: { DONE: 'done' } }, done: { type: 'final' } },
  ...more,
});

afterAll(() => ollama?.close());

async function startHomework(request) {
  model = homeworkModel();
  const page = await editor.open('/start');
  await page.getByRole('link', { name: 'homework' }).last().click();
  await page.getByLabel('Request').fill(request);
  const buffer = Buffer.from(createPdf(HOMEWORK.text));
  await page
    .getByLabel('Sheet')
    .setInputFiles({ name: "Ada's sheet (3).pdf", mimeType: 'application/pdf', buffer });
  await button(page, 'Start').click();
  return page;
}

it('takes homework from a PDF, through a question, to a Word file with editable formulas', async () => {
  const page = await startHomework('For homework, do questions 1 and 2.');
  const question = page.getByRole('region', { name: 'Question' });
  await question.getByText('Questions 1 and 2').waitFor();
  await expect.poll(lit(page, 'waiting'), PATIENT).toEqual(['confirming']);
  expect(await violations(page)).toEqual([]);
  await page.reload();
  await button(question, 'yes').click();

  const [download] = await Promise.all([
    page.waitForEvent('download', { timeout: 120_000 }),
    result(page).getByRole('button', { name: 'answers.docx' }).click({ timeout: 120_000 }),
  ]);
  expect(download.suggestedFilename()).toBe('answers.docx');
  // pandoc reads as mathematics only what the file holds as Word's own equation markup.
  const read = execFileSync('pandoc', ['-f', 'docx', '-t', 'native', await download.path()], {
    encoding: 'utf8',
  });
  expect(read).toMatch(/DisplayMath\s+"\\\\frac\{6\}\{8\}/);
  expect(JSON.stringify(ollama.requests)).toContain('Algebra, sheet 3');
  expect(await lit(page, 'visited')()).toEqual(
    expect.arrayContaining(['deciding', 'confirming', 'verifying']),
  );
  expect(await violations(page)).toEqual([]);
});

it('takes the other exit for a text that is no assignment', async () => {
  const page = await startHomework('Lunch is at noon.');
  await result(page).getByText('Judged by its wording.').waitFor();
  await expect.poll(lit(page, 'current'), PATIENT).toEqual(['no_assignment']);
});

it('tries a draft with echo, says so, and asks no model', async () => {
  const inputs = {
    count: { type: 'integer', required: true },
    tone: { type: 'string', enum: ['dry', 'warm'] },
  };
  const draft = oneStep({ result: ['text'] }, { inputs });
  draft.states.writing.output = { text: { type: 'string' } };
  await editor.stack.api('PUT', '/api/workflows/draft', draft);
  const asked = ollama.requests.length;

  const page = await editor.open('/start/draft');
  await page.getByLabel('Count').fill('0');
  await page.getByLabel('Tone').selectOption('warm');
  await button(page, 'Start').click();
  await result(page).getByText('echo made this').waitFor();

  const run = await editor.stack.api('GET', `/api${new URL(page.url()).pathname}`);
  expect(run).toMatchObject({ status: 'completed', context: { count: 0, tone: 'warm' } });
  expect(ollama.requests).toHaveLength(asked);
});

it('names no file that echo did not make', async () => {
  const draft = oneStep({ result: ['sheet'] });
  draft.states.writing.output = { sheet: { type: 'file' } };
  await editor.stack.api('PUT', '/api/workflows/filed', draft);
  const page = await editor.open('/start/filed');
  await button(page, 'Start').click();
  await result(page).getByText('echo writes no files, so there is none to download.').waitFor();
  expect(await result(page).getByRole('button').count()).toBe(0);
});

it('describes the published version and asks for its inputs, whatever a later draft says', async () => {
  const version = (meta, input) => oneStep(meta, { inputs: { [input]: { type: 'string' } } });
  await editor.stack.publish('revised', version({ description: 'As published' }, 'topic'));
  const draft = version({ description: 'As drafted', internal: true }, 'audience');
  await editor.stack.api('PUT', '/api/workflows/revised', draft);

  const page = await editor.open('/start');
  const card = page.getByRole('listitem').filter({ hasText: 'revised' });
  expect(await card.innerText()).toContain('As published');
  await card.getByRole('link').click();
  await page.getByLabel('Topic').waitFor();
  expect(await page.getByRole('main').innerText()).toContain('As published');

  await page.goto('/start/revised?model=echo');
  await page.getByLabel('Audience').waitFor();
  expect(await page.getByRole('main').innerText()).toContain('As drafted');
});

it('shows Markdown results formatted and HTML results in a frame', async () => {
  await editor.stack.publish('report', oneStep({ result: ['notes', { field: 'chart', format: 'html' }] }));
  const agent = await startAgent(editor.stack);
  const page = await editor.open(`/runs/${await agent.load('report')}`);
  await agent.send('DONE', { notes: '## Findings\n\n<u>raw</u>', chart: '<h1>Sales</h1>' });

  await result(page).getByRole('heading', { name: 'Findings' }).waitFor();
  await result(page).getByText('<u>raw</u>').waitFor();
  await inner(page).getByRole('heading', { name: 'Sales' }).waitFor();
});

it("gives a workflow's own page the run and the theme, but neither our origin nor the network", async () => {
  const reached = [];
  const server = createServer((request, response) => response.end(String(reached.push(request.url))));
  onTestFinished(() => server.close());
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${server.address().port}`;
  const html = `<p id="told"></p><p id="tried"></p><img src="${url}/image"><a href="${url}/link">Leave</a>
    <script>
      onmessage = ({ data }) => (told.textContent = data.run.state + ' in the ' + data.theme);
      const tries = [() => localStorage.length, () => top.document.title, () => fetch('${url}/fetch'), () => fetch('/health')];
      Promise.allSettled(tries.map(async (attempt) => attempt()))
        .then((all) => (tried.textContent = all.map(({ status }) => status).join()));
    </script>`;
  await editor.stack.publish('paged', oneStep({ page: html }));
  const agent = await startAgent(editor.stack);
  const page = await editor.open(`/runs/${await agent.load('paged')}`, { colorScheme: 'light' });

  await inner(page).getByText('writing in the light').waitFor();
  await agent.send('DONE');
  await button(page, 'Dark theme').click();
  await inner(page).getByText('done in the dark').waitFor();
  await inner(page).getByText('rejected,rejected,rejected,rejected').waitFor();

  await inner(page).getByText('Leave').click();
  await expect.poll(() => page.frames().at(-1).url(), PATIENT).not.toBe('about:srcdoc');
  expect(reached).toEqual([]);
});
