import { pages } from '@statewright/api';
import { BUILD } from './version.ts';

/** Addresses of the editor's pages, as people reach them. */
export class Links {
  /** Known once the gateway listens. */
  base = '';

  run = (id: string) => this.base + pages.run(id);
  approval = (id: string) => this.base + pages.approval(id);
  workflow = (name: string) => this.base + pages.workflow(name);
  join = (token: string) => this.base + pages.join(token);
  /** npx never downloads an address twice, so each build has its own. */
  client = () => `${this.base}/client-${BUILD}.tgz`;
}
