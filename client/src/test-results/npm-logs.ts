// `npm test --workspaces` goes on after a package fails and says nothing of that at its end, so behind a pipe its output
// cannot show that all passed. npm also writes its exit status into a log of each run.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { ifPresent, readText } from '../files.ts';

export interface NpmLogs {
  /** The environment and home folder that the command ran with. */
  env: NodeJS.ProcessEnv;
  home: string;
  /** When the command was allowed. */
  since: number;
}

function getLogFolder({ env, home }: NpmLogs): string {
  const cache =
    process.platform === 'win32' ? join(env.LOCALAPPDATA ?? home, 'npm-cache') : join(home, '.npm');
  return env.npm_config_logs_dir ?? join(env.npm_config_cache ?? env.NPM_CONFIG_CACHE ?? cache, '_logs');
}

/** A log is named after the start of its run, as in `2026-01-31T12_00_00_000Z-debug-0.log`. */
const getStartTime = (name: string): number =>
  Date.parse(name.replace(/_(\d\d)_(\d\d)_(\d{3}Z)-debug-0\.log$/, ':$1:$2.$3'));

const readField = (log: string, name: string): string | undefined =>
  new RegExp(String.raw`^\d+ verbose ${name}(.*)$`, 'm').exec(log)?.[1]?.trim();

/** Whether npm ran a script in one of these folders, and every npm that started in or below them ended with status 0. */
export function hasNpmSucceeded(logs: NpmLogs, folders: string[]): boolean {
  const logFolder = getLogFolder(logs);
  const recent = (ifPresent(() => readdirSync(logFolder)) ?? [])
    .filter((name) => getStartTime(name) >= logs.since)
    .map((name) => readText(join(logFolder, name)) ?? '');
  // A run that was killed names no folder, so it may be ours.
  const ours = recent.filter((log) => {
    const cwd = readField(log, 'cwd ');
    return cwd === undefined || folders.some((folder) => join(cwd, '/').startsWith(join(folder, '/')));
  });
  const isOutermost = (log: string): boolean =>
    folders.includes(readField(log, 'cwd ') ?? '') &&
    /^npm (?:t|test|run)\b/.test(readField(log, 'title ') ?? '') &&
    // Past this number npm deletes the oldest logs, and the first to go is that of the command itself.
    recent.length < Number.parseInt(readField(log, 'logfile logs-max:') ?? '');
  return ours.some(isOutermost) && ours.every((log) => readField(log, 'exit ') === '0');
}
