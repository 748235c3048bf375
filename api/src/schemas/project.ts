// What the user's machine reports about a project's own commands.
import { TASK_RUNNERS, type ProjectCommands } from '@statewright/engine/internal';
import { MAX_PACKAGES, type ProjectCheck } from '@statewright/engine/project-checks';
import { z } from 'zod';

const path = z.string().min(1).max(4096);
const command = z.string().min(1).max(8192);
const flag = z.literal(true).optional();

/** The settings can add packages to those that were found, and several suites can cover each. */
const MAX_ITEMS = 5 * MAX_PACKAGES;

export const projectCheck: z.ZodType<ProjectCheck, ProjectCheck> = z.object({
  name: z.string(),
  bound: flag,
  settingsFolder: path.optional(),
  packages: z
    .array(
      z.object({
        folder: path,
        extensions: z.array(z.string()).max(50).optional(),
        always: flag,
        untested: flag,
      }),
    )
    .max(MAX_ITEMS),
  suites: z
    .array(
      z.object({
        commands: z.array(command).min(1).max(50),
        covers: z.array(z.int().min(0)).min(1).max(MAX_ITEMS),
        testPaths: z.array(path).max(100).optional(),
      }),
    )
    .max(MAX_ITEMS),
});

export const projectCommands: z.ZodType<ProjectCommands, ProjectCommands> = z.object({
  tasks: z
    .array(
      z.object({
        runner: z.enum(TASK_RUNNERS),
        folder: path,
        name: z.string(),
        script: z.string().max(20_000),
      }),
    )
    .max(100)
    .optional(),
  reads: z.array(command).max(50).optional(),
  wrappers: z.array(command).max(50).optional(),
  ignored: z.array(path).max(200).optional(),
  absent: z.array(path).max(30).optional(),
  uncommitted: z.array(path).max(200).optional(),
});
