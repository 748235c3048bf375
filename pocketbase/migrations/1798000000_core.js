/* global migrate, Collection */

// A record is a JSON document in `doc`, kept as text so that its keys stay in order. The other columns
// exist only to find it. No collection has an API rule, so only the gateway's superuser can reach any.
migrate((app) => {
  const text = (name) => ({ name, type: 'text', max: 100_000 });
  const number = (name) => ({ name, type: 'number' });
  const doc = { name: 'doc', type: 'text', max: 64 * 1024 * 1024 };
  const id = {
    name: 'id',
    type: 'text',
    system: true,
    primaryKey: true,
    required: true,
    pattern: '^[a-z0-9]+$',
    min: 1,
    max: 100,
  };

  function create(name, columns = [], indexes = [], type = 'base') {
    const collection = new Collection({ name, type, fields: [id, ...columns, doc] });
    indexes.forEach(({ on, unique = false }, index) =>
      collection.addIndex(`${name}_${index}`, unique, on, ''),
    );
    if (type === 'auth') {
      collection.authRule = null;
      collection.authAlert.enabled = false;
    }
    app.save(collection);
  }

  // PocketBase's own "users" lets anyone sign up.
  app.delete(app.findCollectionByNameOrId('users'));
  create('users', [text('role')], [], 'auth');
  create('logins', [text('user'), number('expires')], [{ on: 'user' }]);
  create(
    'invitations',
    [text('hash'), text('kind'), text('email'), number('expires')],
    [{ on: 'hash', unique: true }],
  );
  create('keys', [text('hash'), text('owner')], [{ on: 'hash', unique: true }, { on: 'owner, id' }]);
  create('key_activity');
  create('audit');

  create('workflows');
  create('versions', [text('workflow')], [{ on: 'workflow, id' }]);

  create('sessions', [number('touched')], [{ on: 'touched' }]);
  create(
    'runs',
    [
      ...['workflow', 'status', 'waiting_for', 'origin', 'owner', 'key', 'job', 'search'].map(text),
      number('finished'),
    ],
    [{ on: 'workflow, id' }, { on: 'status, id' }, { on: 'finished' }],
  );
  create(
    'entries',
    [text('run'), number('seq'), text('notable')],
    [{ on: 'run, seq', unique: true }, { on: 'notable, id' }],
  );
  create('approvals', [text('run'), text('status')], [{ on: 'run, id' }, { on: 'status, id' }]);
  create('files', [text('run')], [{ on: 'run' }]);

  const settings = app.settings();
  settings.meta.appName = 'Statewright';
  settings.batch.enabled = true;
  settings.batch.maxRequests = 1000;
  settings.batch.timeout = 10;
  // The request log would double the writes, and hold filters with users' text.
  settings.logs.maxDays = 0;
  app.save(settings);
});
