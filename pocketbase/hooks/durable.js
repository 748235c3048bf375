/* global ApiError */

/** Runs `write` so that it waits for the disk, and answers 507 if the disk fails it. */
module.exports = function writeDurably(app, write) {
  // PocketBase opens SQLite with synchronous=NORMAL, which does not wait for the disk. The setting belongs to the one
  // connection that writes, and PocketBase replaces that when it is idle. macOS also needs fullfsync.
  app.nonconcurrentDB().newQuery('PRAGMA synchronous=FULL; PRAGMA fullfsync=ON').execute();
  try {
    write();
  } catch (error) {
    // PocketBase's own answer leaves out why a commit failed.
    const cause = String(error.value?.rawData?.()?.error?.() ?? error);
    if (/disk is full|disk I\/O error|readonly database/.test(cause)) throw new ApiError(507, cause);
    throw error;
  }
};
