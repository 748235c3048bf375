import { messageOf } from './errors.ts';

/** Something that a person sets off: it runs once at a time, and keeps its failure to show. */
export class Task {
  busy = $state(false);
  error = $state<string>();

  async run(work: () => unknown): Promise<void> {
    if (this.busy) return;
    this.busy = true;
    this.error = undefined;
    try {
      await work();
    } catch (error) {
      this.error = messageOf(error);
    } finally {
      this.busy = false;
    }
  }
}
