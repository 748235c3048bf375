/* global migrate, Collection, Field */

// The keys that sign receipts, what each run's receipt is about, and the columns that find a run by repository and date.
migrate((app) => {
  const runs = app.findCollectionByNameOrId('runs');
  const copyField = (name) => JSON.parse(JSON.stringify(runs.fields.getByName(name)));
  const text = (name) => ({ name, type: 'text', max: 100_000 });
  const define = (name, columns) =>
    new Collection({
      name,
      type: 'base',
      fields: [copyField('id'), ...columns, copyField('doc')].map(withType),
    });
  const withType = (field) => ({ ...field, type: 'text' });

  app.save(define('receipt_keys', []));
  const manifests = define('manifests', [text('run'), text('tree')]);
  manifests.addIndex('manifests_0', false, 'run', '');
  manifests.addIndex('manifests_1', false, 'tree', '');
  app.save(manifests);

  for (const name of ['repository', 'branch', 'first_commit', 'checkout'])
    runs.fields.add(new Field(text(name)));
  runs.fields.add(new Field({ name: 'started', type: 'number' }));
  runs.addIndex('runs_by_repository', false, 'repository, id', '');
  runs.addIndex('runs_by_owner', false, 'owner, id', '');
  runs.addIndex('runs_by_checkout', false, 'checkout, finished', '');
  runs.addIndex('runs_by_start', false, 'started', '');
  app.save(runs);

  const backfill = `UPDATE runs SET
    started = CAST(unixepoch(json_extract(doc, '$.started_at'), 'subsec') * 1000 AS INTEGER),
    search = id || ' ' || lower(coalesce(json_extract(doc, '$.owner.name'), '')) || ' ' || search`;
  app.db().newQuery(backfill).execute();
});
