import type { Call } from '../call.ts';
import { Arguments } from '../options.ts';
import { NAMES, TEXT, WORDS, mayHideOption, setOf } from '../words.ts';
import { table } from './table.ts';

const RUNS = setOf('-exec -execdir -ok -okdir');
const WRITES = setOf('-fprint -fprint0 -fprintf -fls');
const VALUED = setOf(`
  -name -iname -path -ipath -wholename -iwholename -regex -iregex -lname -ilname -type -xtype -size -perm -user
  -group -uid -gid -newer -anewer -cnewer -newermt -mtime -atime -ctime -mmin -amin -cmin -maxdepth -mindepth
  -printf -links -inum -samefile -fstype -regextype`);

function find(call: Call, { words }: Arguments): void {
  let at = 0;
  while (/^-(?:[HLPEXdsx]|O\d)$/.test(words[at] ?? '')) at++;
  const starts: string[] = [];
  for (; at < words.length && !/^[-(!]/.test(words[at] ?? ''); at++) starts.push(words[at] ?? '');
  if (starts.some(mayHideOption)) call.distrust();
  if (starts.length === 0) starts.push('.');
  let [deletes, runs] = [false, false];
  const found = starts.length === 1 ? `${starts[0]}/${NAMES}` : NAMES;
  for (; at < words.length; at++) {
    const word = words[at] ?? '';
    if (VALUED.has(word) && !words[at + 1]?.includes(WORDS)) at++;
    else if (WRITES.has(word)) call.touch('write', words[++at] ?? TEXT);
    else if (word === '-delete') deletes = true;
    else if (RUNS.has(word)) {
      const command: string[] = [];
      while (++at < words.length && words[at] !== ';' && !(words[at] === '+' && words[at - 1] === '{}'))
        command.push(words[at] ?? '');

      call.run(command.map((part) => part.replaceAll('{}', found)));
      runs = true;
    } else if (mayHideOption(word)) call.distrust();
  }
  if (runs) call.search(starts);
  if (deletes) for (const start of starts) call.touch('remove', `${start}/${NAMES}`);
}

const FD_RUNS = /^(?:-[a-zA-Z]*?[xX]|--exec(?:-batch)?(?:=|$))/;
const FD_VALUED = '-e --extension -t --type -d --max-depth -E --exclude -S --size -j -c --color -o --owner';
const PLACEHOLDER = /\{(?:\/\/|\/?\.?)\}/g;

function fd(call: Call, { words }: Arguments): void {
  const isRun = (word: string): boolean => FD_RUNS.test(word) && !/^-[etdESjco]/.test(word);
  const start = words.findIndex(isRun);
  const own = new Arguments(start < 0 ? words : words.slice(0, start), { valued: FD_VALUED });
  if (own.doubtful) call.distrust();
  if (start < 0) return;
  call.search(own.operands.slice(1));
  for (let at = start; at < words.length; at++) {
    if (!isRun(words[at] ?? '')) continue;
    const command = [(words[at] ?? '').replace(FD_RUNS, '')].filter(Boolean);
    while (++at < words.length && words[at] !== ';') command.push(words[at] ?? '');
    const filled = command.map((word) => word.replace(PLACEHOLDER, NAMES));
    call.run(filled.some((word) => word.includes(NAMES)) ? filled : [...filled, NAMES]);
  }
}

export const FIND = table({
  'find gfind bfs': { does: 'read', inspect: find },
  'fd fdfind': { does: 'read', inspect: fd },
});
