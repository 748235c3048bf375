import { homedir, tmpdir } from 'node:os';

/** What a process knows of its surroundings. It is passed in, so that one process can serve several sessions. */
export interface Machine {
  env: Record<string, string | undefined>;
  home: string;
  cwd: string;
  /** The folder for temporary files. */
  temp: string;
}

export const currentMachine = (): Machine => ({
  env: process.env,
  home: homedir(),
  cwd: process.cwd(),
  temp: tmpdir(),
});
