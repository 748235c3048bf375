import { ParsedArguments } from '../arguments.ts';
import type { ProgramAnalyzer } from '../model.ts';
import { ANY_NAMES, ANY_TEXT, ANY_WORDS, mayHideOption, toWordSet } from '../words.ts';
import { defineTable } from './table.ts';

const RUNS = toWordSet('-exec -execdir -ok -okdir');
const WRITES = toWordSet('-fprint -fprint0 -fprintf -fls');
const VALUED = toWordSet(`
  -name -iname -path -ipath -wholename -iwholename -regex -iregex -lname -ilname -type -xtype -size -perm -user
  -group -uid -gid -newer -anewer -cnewer -newermt -mtime -atime -ctime -mmin -amin -cmin -maxdepth -mindepth
  -printf -links -inum -samefile -fstype -regextype`);

function analyzeFind(analyzer: ProgramAnalyzer, { words }: ParsedArguments): void {
  let at = 0;
  while (/^-(?:[HLPEXdsx]|O\d)$/.test(words[at] ?? '')) at++;
  const starts: string[] = [];
  for (; at < words.length && !/^[-(!]/.test(words[at] ?? ''); at++) starts.push(words[at] ?? '');
  if (starts.some(mayHideOption)) analyzer.assumeHiddenOption();
  if (starts.length === 0) starts.push('.');
  let [deletes, runs] = [false, false];
  const found = starts.length === 1 ? `${starts[0]}/${ANY_NAMES}` : ANY_NAMES;
  for (; at < words.length; at++) {
    const word = words[at] ?? '';
    if (VALUED.has(word) && !words[at + 1]?.includes(ANY_WORDS)) at++;
    else if (WRITES.has(word)) analyzer.addFileOperation('write', words[++at] ?? ANY_TEXT);
    else if (word === '-delete') deletes = true;
    else if (RUNS.has(word)) {
      const command: string[] = [];
      while (++at < words.length && words[at] !== ';' && !(words[at] === '+' && words[at - 1] === '{}'))
        command.push(words[at] ?? '');

      analyzer.runCommand(command.map((part) => part.replaceAll('{}', found)));
      runs = true;
    } else if (mayHideOption(word)) analyzer.assumeHiddenOption();
  }
  if (runs) analyzer.addSearch(starts);
  if (deletes) for (const start of starts) analyzer.addFileOperation('remove', `${start}/${ANY_NAMES}`);
}

const FD_RUNS = /^(?:-[a-zA-Z]*?[xX]|--exec(?:-batch)?(?:=|$))/;
const FD_VALUED = '-e --extension -t --type -d --max-depth -E --exclude -S --size -j -c --color -o --owner';
const PLACEHOLDER = /\{(?:\/\/|\/?\.?)\}/g;

function analyzeFd(analyzer: ProgramAnalyzer, { words }: ParsedArguments): void {
  const isRun = (word: string): boolean => FD_RUNS.test(word) && !/^-[etdESjco]/.test(word);
  const start = words.findIndex(isRun);
  const own = new ParsedArguments(start < 0 ? words : words.slice(0, start), { valued: FD_VALUED });
  if (own.mayHideOption) analyzer.assumeHiddenOption();
  if (start < 0) return;
  analyzer.addSearch(own.operands.slice(1));
  for (let at = start; at < words.length; at++) {
    if (!isRun(words[at] ?? '')) continue;
    const command = [(words[at] ?? '').replace(FD_RUNS, '')].filter(Boolean);
    while (++at < words.length && words[at] !== ';') command.push(words[at] ?? '');
    const filled = command.map((word) => word.replace(PLACEHOLDER, ANY_NAMES));
    analyzer.runCommand(filled.some((word) => word.includes(ANY_NAMES)) ? filled : [...filled, ANY_NAMES]);
  }
}

export const FIND = defineTable({
  'find gfind bfs': { does: 'read', inspect: analyzeFind },
  'fd fdfind': { does: 'read', inspect: analyzeFd },
});
