import { errorMessage } from './errors.ts';

/** Work that a click starts. Further clicks are ignored while it runs, and its error is kept for display. */
export class UserAction {
  busy = $state(false);
  error = $state<string>();

  async run(work: () => unknown): Promise<void> {
    if (this.busy) return;
    this.busy = true;
    this.error = undefined;
    try {
      await work();
    } catch (error) {
      this.error = errorMessage(error);
    } finally {
      this.busy = false;
    }
  }
}
