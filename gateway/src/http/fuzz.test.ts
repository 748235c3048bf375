import fc from 'fast-check';
import { expect, it } from 'vitest';
import { ADMIN, ROOT } from '../testing/index.ts';
import { sharedGateway } from '../testing/shared.ts';
import { single } from '../testing/workflows.ts';

const team = sharedGateway();

const text = fc.oneof(
  fc.string({ unit: 'binary', maxLength: 12 }),
  fc.constantFrom(
    '',
    '__proto__',
    'constructor',
    '\0',
    '\ud800',
    '\\',
    '%',
    '"',
    "'",
    '{:value}',
    '$&',
    '@now',
    '..',
  ),
);
const odd = fc.oneof(text, fc.jsonValue({ maxDepth: 2 }));

/** The value with one of its parts, at any depth, replaced. */
function spoiled(value): fc.Arbitrary<unknown> {
  if (typeof value !== 'object') return odd;
  const parts = Object.keys(value).map((key) =>
    spoiled(value[key]).map((part) => Object.assign(structuredClone(value), { [key]: part })),
  );
  return fc.oneof(odd, ...parts);
}

const holds = (arbitrary, check) =>
  fc.assert(fc.asyncProperty(arbitrary, check), { seed: 7, numRuns: 100, endOnFailure: true });

it('never fails on a spoiled hook event', async () => {
  const { agent } = await team.running(single({ allowed_tools: ['Read', 'Edit'] }, { capture_output: true }));
  const origin = { host: 'test', session: agent.session, actor: 'main', project: ROOT };
  const call = { tool: 'Edit', input: { file_path: 'a', old_string: 'a', new_string: 'b' } };
  const events = [
    {
      ...origin,
      event: 'call',
      id: '1',
      call,
      facts: { root: ROOT, cwd: ROOT, temp: ['/tmp'], files: { a: { real: `${ROOT}/a`, exists: true } } },
    },
    { ...origin, event: 'result', id: '1', status: 'done', output: 'text', run_id: 'none' },
    {
      ...origin,
      event: 'start',
      session: 'new',
      previous: 'old',
      settings: { default: 'bugfix', checks: { tests: ['make'] } },
    },
  ];
  for (const event of events) {
    await holds(spoiled(event), async (body) => {
      expect([200, 400]).toContain(
        (await team.http('POST', '/api/hook', agent.key, JSON.stringify(body))).status,
      );
    });
  }
}, 180_000);

it('never fails on a spoiled definition, from saving it to loading it', async () => {
  const agent = await team.agent();
  await holds(spoiled(single({ allowed_tools: ['Read'] }, { description: 'Text' })), async (definition) => {
    const { status } = await team.http('PUT', '/api/workflows/spoiled', ADMIN, JSON.stringify(definition));
    expect([200, 400]).toContain(status);
    expect([200, 404]).toContain((await team.http('GET', '/api/workflows/spoiled', ADMIN)).status);
    expect((await agent.load('spoiled')).code).not.toBe('internal');
    await agent.mcp('deactivate');
  });
}, 180_000);

it('takes any text in a filter as text', async () => {
  await holds(fc.tuple(fc.constantFrom('workflow', 'owner', 'cursor', 'q'), text), async ([name, value]) => {
    const { status, body } = await team.http(
      'GET',
      `/api/runs?${new URLSearchParams({ [name]: value })}`,
      ADMIN,
    );
    expect([200, 400]).toContain(status);
    if (status === 200 && (name === 'workflow' || name === 'owner')) expect(body.items).toEqual([]);
  });
}, 180_000);
