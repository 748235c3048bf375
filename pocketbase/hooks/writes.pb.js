/* global onBatchRequest, routerAdd, __hooks, $security, ApiError */

// Runs inside PocketBase. All of the gateway's writes take one of these two ways.
onBatchRequest((event) => require(`${__hooks}/durable.js`)(event.app, () => event.next()));

// Nearly every batch only adds log entries and rewrites runs. PocketBase spends far more time on a record than SQLite
// does, so this route hands the body straight to SQLite. gateway/src/store/steps.ts has its format.
routerAdd('POST', '/api/statewright/steps', (event) => {
  const password = event.app.store().get('statewright-password');
  if (!password || !$security.equal(event.request.header.get('x-statewright-password'), password))
    throw new ApiError(401, "This route needs the gateway's password.");
  const body = toString(event.request.body);
  const runCount = Number(event.request.url.query().get('runs'));

  function writeSteps(app) {
    const countWritten = (sql) => app.nonconcurrentDB().newQuery(sql).bind({ body }).execute().rowsAffected();
    countWritten(`INSERT INTO entries (id, run, seq, notable, doc)
        SELECT key ->> 'id', key ->> 'run', key ->> 'seq', key ->> 'notable', value
        FROM json_each({:body}, '$.entries')`);
    if (runCount === 0) return;
    const columns = app.findCachedCollectionByNameOrId('runs').fields.fieldNames();
    const changes = columns
      .filter((name) => name !== 'id' && name !== 'doc')
      .map((name) => `[[${name}]] = sent.key ->> '${name}'`);
    const updated = countWritten(`UPDATE runs SET doc = sent.value, ${changes.join(', ')}
        FROM json_each({:body}, '$.runs') AS sent WHERE runs.id = sent.key ->> 'id'`);
    if (updated !== runCount) throw new ApiError(409, 'A run is gone.');
  }

  // An error rolls everything back, and PocketBase answers it with a status from 400 to 499.
  // One statement is a transaction by itself.
  const write = () => (runCount === 0 ? writeSteps(event.app) : event.app.runInTransaction(writeSteps));
  // Each `require` looks at the disk.
  globalThis.writeDurably ??= require(`${__hooks}/durable.js`);
  globalThis.writeDurably(event.app, write);
  return event.noContent(204);
});
