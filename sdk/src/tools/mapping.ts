import { findTool } from '@statewright/engine/internal';
import type { Call, Fields, JudgedAs } from '../types.ts';

/** How the calls of one of the program's tools read in the workflow language. */
export interface ToolMapping {
  tool: string;
  isShell: boolean;
  /** It changes nothing, so it may run beside other calls. */
  onlyReads: boolean;
  toCall(input: Fields): Pick<Call, 'tool' | 'input' | 'cwd'>;
  withCommand(input: Fields, command: string): Fields;
}

const toSnakeCase = (name: string): string => name.replace(/(?<=[a-z])(?=[A-Z])|-/g, '_');

function recognize(name: string): string {
  const known = findTool(name) ?? findTool(toSnakeCase(name));
  if (!known || known.privilege > 0) return known?.name ?? name;
  // A "sendMessage" that writes to a customer must not pass as a host's tool of that name.
  throw new Error(
    `The tool "${name}" would count as ${known.name}, which every state allows. ` +
      `Rename it, or set judgeAs to the name that your workflow lists, or to "${known.name}" if that is meant.`,
  );
}

export function mapTool(name: string, judgeAs: JudgedAs = recognize(name)): ToolMapping {
  const { tool: given, fields = {} } =
    typeof judgeAs === 'string' ? { tool: judgeAs, fields: undefined } : judgeAs;
  const { name: tool, kind } = findTool(given) ?? { name: given, kind: 'other' };
  const isShell = kind === 'shell';
  return {
    tool,
    isShell,
    onlyReads: kind === 'read' || kind === 'web',
    toCall(own) {
      const input = {
        ...own,
        ...Object.fromEntries(Object.entries(fields).map(([field, ours]) => [field, own[ours]])),
      };
      // The engine would take it for a read of the folder, and so let a read of a secret through.
      if (tool === 'Read' && typeof (input.file_path ?? input.path) !== 'string')
        throw new Error(
          `${name} needs a file_path or a path. If its field has another name, judgeAs must give that.`,
        );
      return { tool, input, cwd: isShell && typeof input.cwd === 'string' ? input.cwd : undefined };
    },
    withCommand: (input, command) => ({ ...input, [fields.command ?? 'command']: command }),
  };
}
