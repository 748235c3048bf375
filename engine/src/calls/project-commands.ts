// What the user's machine knows about the commands of a project. It travels with a shell call, as `place.project`.

export const TASK_RUNNERS = ['npm', 'make', 'just', 'mise'] as const;
/** `npm` stands for every program that runs the scripts of a package.json. */
export type TaskRunner = (typeof TASK_RUNNERS)[number];

export interface ProjectTask {
  runner: TaskRunner;
  /** Where it is defined and runs, relative to the top of the checkout, which is ".". */
  folder: string;
  name: string;
  /** As shell text. Its prerequisites and its pre and post scripts are part of it, as in `make build && pytest`. */
  script: string;
}

export interface ProjectCommands {
  /** The tasks that the command names, and those that they name in turn. */
  tasks?: ProjectTask[];
  /** The first words of commands that only read, from the repository's settings: `bd list`. */
  reads?: string[];
  /** The first words of commands that run the rest of their words, from the same settings: `./dev exec`. */
  wrappers?: string[];
  /** The files and folders that git ignores, relative to the checkout. Only sent with a command that may delete. */
  ignored?: string[];
  /** The scripts that the command may write and that do not exist yet, by their absolute path. */
  absent?: string[];
  /** The tracked files that differ from the last commit. Only sent with a command that may push. */
  uncommitted?: string[];
}
