/** Bad flags or files: nothing has run, and the exit status is 2. */
export class UsageError extends Error {}
