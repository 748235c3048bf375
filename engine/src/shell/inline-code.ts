// What inline code, such as the text after `python -c`, plainly does. This is a search for well-known calls and no
// analysis: whatever it misses, the working tree shows afterwards.
import type { CommandEffect } from './effects.ts';
import type { FileOperation, SimpleCommand } from './model.ts';
import { HOME_FOLDER, ANY_TEXT, joinPath } from './words.ts';

/** A quoted string or the start of any other expression. */
const ARGUMENT = String.raw`\s*(?<target>[rbf]?"[^"\n]{0,300}"|[rbf]?'[^'\n]{0,300}'|[\w.$]{1,80}(?:\([^()\n]{0,200}\))?)`;

const FILE_CALLS: [FileOperation['kind'], RegExp][] = [
  ['write', new RegExp(String.raw`\bopen\(${ARGUMENT}\s*,\s*(?:mode\s*=\s*)?["'](?:[wax>]|r\+)`, 'g')],
  [
    'write',
    /(?:\bPath\((?<target>"[^"\n]{0,300}"|'[^'\n]{0,300}'|\w{1,80})\)|\b(?<name>\w{1,80}))\.write_(?:text|bytes)\(/g,
  ],
  [
    'write',
    new RegExp(
      String.raw`\b(?:(?:write|append)File(?:Sync)?|createWriteStream|File\.write|Bun\.write|writeTextFile(?:Sync)?|file_put_contents|fileinput\.input(?=[^)\n]{0,200}inplace))\(${ARGUMENT}`,
      'g',
    ),
  ],
  [
    'remove',
    new RegExp(
      String.raw`\b(?:rmtree|os\.(?:remove|unlink|rename|replace)|shutil\.move|(?:rm|rmdir|unlink|rename)Sync|fs\.(?:rm|unlink)|FileUtils\.rm\w{0,4}|File\.delete)\(${ARGUMENT}`,
      'g',
    ),
  ],
  ['remove', /\bPath\((?<target>"[^"\n]{0,300}"|'[^'\n]{0,300}')\)\.unlink\(/g],
];

const USES_TEMP_FOLDER = /tempfile|tmpdir|mkdtemp|mkstemp|TemporaryDirectory|["'`]\/tmp\b|\ufdd7/i;
const CHANGES_FOLDER = /\bchdir\(/;
const STARTS_COMMAND =
  /\b(?:system|popen|exec(?:File)?Sync|spawnSync|subprocess\.\w{1,20})\(\s*(?<words>"[^"\n]{0,300}"|'[^'\n]{0,300}'|\[[^\]]{0,300}\]|["']\w{1,40}["'],\s*\[[^\]]{0,300}\])(?<rest>,\s*\[[^\]]{0,300}\])?/g;
const SENDS_REQUEST =
  /\b(?:requests|httpx|axios)\.(?:post|put|patch|delete)\(\s*f?["'`]https?:\/\/(?!localhost|127\.|testserver)/;

const unquote = (text: string): string | undefined => /^[rb]?(["'])(.*)\1$/s.exec(text)?.[2];

/** The path that an argument stands for: a string, or a variable that the code sets to one. */
function findPath(argument: string, code: string): string | undefined {
  const literal = unquote(argument);
  if (literal !== undefined || !/^\w+$/.test(argument)) return literal;
  const assignment = new RegExp(
    String.raw`\b${argument}\s*=\s*(?:(?:pathlib\.)?Path\()?("[^"\n]*"|'[^'\n]*')\)?\s*(?:[;\n]|$)`,
  );
  return unquote(assignment.exec(code)?.[1] ?? '');
}

export interface RevealedActions {
  fileOperations: FileOperation[];
  effects: CommandEffect[];
  /** The command lines that it starts. */
  scripts: string[];
}

const MAX_CALLS = 50;

export function scanCode(code: string, { cwd }: SimpleCommand): RevealedActions {
  const usesTemp = USES_TEMP_FOLDER.test(code);
  const fileOperations = FILE_CALLS.flatMap(([kind, pattern]) =>
    [...code.matchAll(pattern)].slice(0, MAX_CALLS).flatMap(({ groups = {} }) => {
      const path = findPath(groups.target ?? groups.name ?? '', code)?.replace(/^~/, HOME_FOLDER);
      // Code that makes itself a temp folder is believed to work there.
      if (usesTemp && (path === undefined || (CHANGES_FOLDER.test(code) && !path.startsWith('/')))) return [];
      return { kind, path: joinPath(cwd, path ?? `./${ANY_TEXT}`) };
    }),
  );
  const scripts = [...code.matchAll(STARTS_COMMAND)]
    .slice(0, MAX_CALLS)
    .map(({ groups: { words = '', rest = '' } = {} }) =>
      rest === '' && !words.startsWith('[')
        ? (unquote(words) ?? '')
        : `${words} ${rest}`.replace(/[[\],\n]/g, ' '),
    );
  return { fileOperations, scripts, effects: SENDS_REQUEST.test(code) ? [{ kind: 'publish' }] : [] };
}
