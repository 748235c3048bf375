import type { ProjectCommands } from '../calls/project-commands.ts';
import { LIMITS } from '../limits.ts';
import type { SimpleCommand } from './model.ts';
import { ShellScope } from './scope.ts';
import { TOO_DEEP, TooComplexError, type SyntaxNode } from './syntax.ts';

/** Functions, loops and variables can multiply a command's text. This bounds the total, in characters. */
const WORK_BUDGET = 16 * LIMITS.commandBytes;
const COMMAND_COST = 16;
/** One level of nesting is several nodes. */
const MAX_DEPTH = 4 * LIMITS.nesting;

/** State shared by the whole walk over one command line. It also bounds the work and the depth of that walk. */
export class WalkState {
  syntaxError: string | undefined;
  /** Folders that are sure to exist, so that a `cd` to them does not fail. */
  createdFolders: Set<string> | undefined;
  readonly project: ProjectCommands | undefined;
  readonly #visitNode: (node: SyntaxNode, frame: WalkFrame) => void;
  #spent = 0;
  #depth = 0;

  constructor(visitNode: (node: SyntaxNode, frame: WalkFrame) => void, project?: ProjectCommands) {
    this.project = project;
    this.#visitNode = visitNode;
  }

  readonly spend = (work: number): void => {
    this.#spent += work;
    if (this.#spent > WORK_BUDGET) throw new TooComplexError('The command expands to too much to be judged.');
  };

  /** Whether enough of the budget is left to analyze a loop once for each of its words. */
  get hasSpareBudget(): boolean {
    return this.#spent < WORK_BUDGET / 16;
  }

  runNested(action: () => void): void {
    this.#descend();
    action();
    this.#depth--;
  }

  visit(node: SyntaxNode, frame: WalkFrame): void {
    this.#descend();
    this.#visitNode(node, frame);
    this.#depth--;
  }

  #descend(): void {
    if (++this.#depth > MAX_DEPTH) throw new TooComplexError(TOO_DEEP);
    this.spend(1);
  }
}

/** The context in which a syntax node is visited. */
export interface WalkFrame {
  walk: WalkState;
  /** Where its commands are collected. */
  commands: SimpleCommand[];
  scope: ShellScope;
  position: string;
  /** It cannot be skipped, so later commands in this shell can rely on what it assigns. */
  alwaysRuns: boolean;
  inLoop: boolean;
  stdin: string;
  piped: boolean;
}

export const visitNode = (node: SyntaxNode, frame: WalkFrame): void => frame.walk.visit(node, frame);

/** Copies field by field, because an object spread takes longer than all the other work done for a node. */
export const deriveFrame = (frame: WalkFrame, changes: Partial<Omit<WalkFrame, 'walk'>>): WalkFrame => ({
  walk: frame.walk,
  commands: changes.commands ?? frame.commands,
  scope: changes.scope ?? frame.scope,
  position: changes.position ?? frame.position,
  alwaysRuns: changes.alwaysRuns ?? frame.alwaysRuns,
  inLoop: changes.inLoop ?? frame.inLoop,
  stdin: changes.stdin ?? frame.stdin,
  piped: changes.piped ?? frame.piped,
});

export const deriveAtPosition = (frame: WalkFrame, mark: string, alwaysRuns = frame.alwaysRuns): WalkFrame =>
  deriveFrame(frame, { position: frame.position + mark, alwaysRuns });

export const deriveSubshell = (frame: WalkFrame, mark = ''): WalkFrame =>
  deriveFrame(frame, {
    scope: new ShellScope(frame.scope),
    position: frame.position + mark,
    alwaysRuns: true,
  });

export function addCommand(
  { walk, commands, scope, position, piped }: WalkFrame,
  words: string[],
  written: string,
): SimpleCommand {
  walk.spend(COMMAND_COST + written.length + scope.cwd.length * words.length);
  const command: SimpleCommand = {
    words,
    written,
    canonical: words,
    variables: [],
    cwd: scope.cwd,
    fallbackCwd: scope.fallbackCwd,
    position,
    piped,
    input: undefined,
    program: undefined,
    effects: [],
    fileOperations: [],
    inputFiles: [],
    searchedFolders: [],
    dumpsEnvironment: false,
    inner: [],
    normal: undefined,
  };
  commands.push(command);
  return command;
}
