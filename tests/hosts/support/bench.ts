import { startStack } from '../../support/stack.ts';
import { makeMachine } from './machine.ts';
import { startModel } from './model.ts';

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

    /** Starts the host on a prompt, and gives its conversation once it asks the model. */
    async open(prompt = 'Fix the bug.', { args = [], ...options } = {}) {
      const agent = model.expect();
      const [program, ...words] = driver.command(`${prompt} ${agent.tag}`);
      const { child, ended } = machine.spawn(program, [...words, ...args], options);
      child.stdin.end();
      ended.then(({ stdout, stderr }) => agent.abort(new Error(`${program} ended:\n${stdout}${stderr}`)));
      await agent.asked();
      return Object.assign(agent, {
        finish() {
          agent.send({ text: 'Done.' });
          return ended;
        },
      });
    },

    /** The latest run. */
    run: async () => (await stack.api('GET', '/api/runs')).items[0],

    async stop() {
      model.stop();
      await Promise.all([machine.remove(), stack.stop()]);
    },
  };
}

export const lines = (count) =>
  Array.from({ length: count }, (_, at) => `export const n${at} = ${at};\n`).join('');
