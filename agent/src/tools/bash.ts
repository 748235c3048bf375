import { runCommand } from '@statewright/client/run-command';
import { listNamedPaths } from '@statewright/engine/internal';
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname } from 'node:path';
import { z } from 'zod';
import { buildCommandEnvironment } from './command-environment.ts';
import { defineTool, lenientInteger, MAX_OUTPUT_CHARS } from './tool.ts';
import { resolveInWorkdir } from './workdir.ts';

export const COMMAND_TIMEOUT_SECONDS = 600;

/** A pattern such as "/api/users" only looks like a path: nothing of it is there. */
const looksLikeRealPath = (path: string): boolean =>
  existsSync(path) || (dirname(path) !== '/' && existsSync(dirname(path)));

export const bashTool = defineTool(
  'Bash',
  'Run a shell command in the working folder.',
  { command: z.string().min(1), timeout: lenientInteger.optional().describe('Seconds') },
  ({ command, timeout }, root, declared) => {
    const pathsOf = (text: string): string[] =>
      listNamedPaths(text, { root, cwd: root, home: homedir(), temp: [] });
    const granted = declared.flatMap(pathsOf);
    for (const path of pathsOf(command))
      if (looksLikeRealPath(path) && !granted.includes(path)) resolveInWorkdir(root, path);
    const seconds =
      timeout && timeout > 0 ? Math.min(timeout, COMMAND_TIMEOUT_SECONDS) : COMMAND_TIMEOUT_SECONDS;
    return {
      input: { command },
      async run({ env, signal, launch }) {
        const { output, exitCode } = await runCommand(command, {
          cwd: root,
          ...(launch ?? { env: buildCommandEnvironment(env) }),
          maxCharacters: MAX_OUTPUT_CHARS,
          timeoutSeconds: seconds,
          signal,
        });
        const end =
          exitCode === undefined ? `[Timed out: stopped after ${seconds} s]` : `[Exit code ${exitCode}]`;
        return {
          output: `${output}\n${end}`.trimStart(),
          exitCode,
          printed: exitCode === undefined ? undefined : output,
        };
      },
    };
  },
);
