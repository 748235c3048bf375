import { startStack } from '../../support/stack.ts';
import { makeMachine } from './machine.ts';
import { startModel } from './model.ts';

/** Starts the host on a prompt, and gives its conversation once it asks the model. */
export async function openHost(
  driver,
  machine,
  model,
  prompt = 'Fix the bug.',
  { args = [], ...options } = {},
) {
  const agent = model.expect();
  const [program, ...words] = driver.command(`${prompt} ${agent.tag}`);
  const { child, ended } = machine.spawn(program, [...words, ...args], options);
  child.stdin.end();
  ended.then(({ stdout, stderr }) => agent.abort(new Error(`${program} ended:\n${stdout}${stderr}`)));
  await agent.asked();
  return Object.assign(agent, { finish: () => endTurn(agent, ended) });
}

/** A stack, a scripted model, and a machine on which `statewright setup` has installed one host. */
export async function makeBench(driver, files = {}) {
  const [stack, model, machine] = await Promise.all([startStack(), startModel(), makeMachine(files)]);
  const key = await stack.makeKey();
  driver.prepare(machine, model.url);
  await machine.setUp(driver.name, stack.url, key);
  return {
    stack,
    model,
    machine,
    key,
    tools: driver.tools(machine),

    open: (prompt?, options?) => openHost(driver, machine, model, prompt, options),

    /** The latest run. */
    run: async () => (await stack.api('GET', '/api/runs')).items[0],

    async stop() {
      model.stop();
      await Promise.all([machine.remove(), stack.stop()]);
    },
  };
}

/** Ends the turn, and again as often as the agent is sent back to an unfinished run. */
export async function endTurn(agent, ended) {
  agent.repeat({ text: 'Done.' });
  try {
    return await ended;
  } finally {
    agent.repeat(undefined);
  }
}

export const lines = (count) =>
  Array.from({ length: count }, (_, at) => `export const n${at} = ${at};\n`).join('');
