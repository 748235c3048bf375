// Small projects with one bug each, on a scratch machine whose commands really run.
import { execFileSync } from 'node:child_process';
import { dirname } from 'node:path';
import { onTestFinished } from 'vitest';
import { makeMachine } from '../hosts/support/machine.ts';
import { createHookedAgent } from './hooked-agent.ts';

export const PYTHON_PROJECT = {
  'package.json': undefined,
  'calc.js': undefined,
  'calc.test.js': undefined,
  'pyproject.toml':
    '[project]\nname = "calc"\ndependencies = []\n\n[tool.pytest.ini_options]\npythonpath = ["."]\n',
  'calc.py': 'def add(a, b):\n    return a - b\n\n\ndef other(a):\n    return a\n',
  'tests/test_calc.py': `from calc import add, other


def test_add():
    assert add(2, 3) == 5


def test_other():
    assert other(1) == 1
`,
};

/** The folder of the interpreter that has pytest, past any version manager's shim. */
export const findPythonFolder = () =>
  dirname(
    execFileSync('python3', ['-c', 'import pytest, sys; print(sys.executable)'], { encoding: 'utf8' }).trim(),
  );

/** With no files, it is the JavaScript project of `makeMachine`. */
export async function openProject(stack, files = {}) {
  const machine = await makeMachine(files);
  onTestFinished(() => machine.remove());
  Object.assign(machine.env, {
    PATH: `${findPythonFolder()}:${machine.env.PATH}`,
    STATEWRIGHT_GATEWAY_URL: stack.url,
    STATEWRIGHT_API_KEY: await stack.makeKey(),
  });
  return { machine, agent: createHookedAgent(stack, machine) };
}
