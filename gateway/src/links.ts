import { pagePaths } from '@statewright/api';
import { BUILD } from './version.ts';

/** Addresses of the editor's pages, as people reach them. */
export class Links {
  readonly #getBase: () => string;

  /** Takes a function, because a gateway on a free port learns its address only when it listens. */
  constructor(getBase: () => string) {
    this.#getBase = getBase;
  }

  get base(): string {
    return this.#getBase();
  }

  run = (id: string) => this.base + pagePaths.run(id);
  approval = (id: string) => this.base + pagePaths.approval(id);
  workflow = (name: string) => this.base + pagePaths.workflow(name);
  join = (token: string) => this.base + pagePaths.join(token);
  /** npx never downloads an address twice, so each build has its own. */
  client = () => `${this.base}/client-${BUILD}.tgz`;
}
