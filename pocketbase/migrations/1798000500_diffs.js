/* global migrate, Collection */

// Documents, as in the core migration: the contents of a run's changes, which its log never holds.
migrate((app) => {
  const diffs = new Collection({
    name: 'diffs',
    type: 'base',
    fields: [
      {
        name: 'id',
        type: 'text',
        system: true,
        primaryKey: true,
        required: true,
        pattern: '^[a-z0-9]+$',
        min: 1,
        max: 100,
      },
      { name: 'run', type: 'text' },
      { name: 'doc', type: 'text', max: 64 * 1024 * 1024 },
    ],
  });
  diffs.addIndex('diffs_0', false, 'run', '');
  app.save(diffs);
});
