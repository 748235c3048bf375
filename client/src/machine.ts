/** What a process knows of its surroundings. It is passed in, so that one process can serve several sessions. */
export interface Machine {
  env: Record<string, string | undefined>;
  home: string;
  cwd: string;
  /** The folder for temporary files. */
  temp: string;
}

/** Loading it costs each process of the hook half a millisecond, so it is asked only where the answer is not plain. */
const loadOs = () => process.getBuiltinModule('node:os');

export function currentMachine(): Machine {
  const { env } = process;
  const isWindows = process.platform === 'win32';
  return {
    env,
    home: (!isWindows && env.HOME) || loadOs().homedir(),
    cwd: process.cwd(),
    temp: isWindows || env.TMPDIR || env.TMP || env.TEMP ? loadOs().tmpdir() : '/tmp',
  };
}
