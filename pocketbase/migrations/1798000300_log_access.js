/* global migrate, Collection */

migrate((app) => {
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
  const doc = { name: 'doc', type: 'text', max: 64 * 1024 * 1024 };

  // Lets the gateway read a log in pages of a bounded number of bytes. SQLite knows a length without reading the text.
  app.save(
    new Collection({
      name: 'entry_sizes',
      type: 'view',
      viewQuery: 'SELECT id, run, notable, CAST(octet_length(doc) AS INT) AS bytes FROM entries',
    }),
  );

  // One record, which /health writes to find out whether the store still can.
  app.save(new Collection({ name: 'health', type: 'base', fields: [id, doc] }));
});
