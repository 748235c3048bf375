/* global onBatchRequest, ApiError */

// Runs inside PocketBase, around every batch. All of the gateway's writes are batches.
onBatchRequest((event) => {
  // PocketBase opens SQLite with synchronous=NORMAL, which does not wait for the disk. The setting belongs to the one
  // connection that writes, and PocketBase replaces that when it is idle. macOS also needs fullfsync.
  event.app.nonconcurrentDB().newQuery('PRAGMA synchronous=FULL; PRAGMA fullfsync=ON').execute();
  try {
    event.next();
  } catch (error) {
    // PocketBase's own answer leaves out why a commit failed.
    const cause = String(error.value?.rawData?.()?.error?.() ?? '');
    if (/disk is full|disk I\/O error|readonly database/.test(cause)) throw new ApiError(507, cause);
    throw error;
  }
});
