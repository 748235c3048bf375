/* global migrate, Collection */

// Documents, as in the core migration: upstream MCP servers, webhooks and their deliveries.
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
  const collection = (name, columns = []) =>
    new Collection({ name, type: 'base', fields: [id, ...columns, doc] });

  app.save(collection('upstreams'));
  app.save(collection('webhooks'));

  const deliveries = collection('deliveries', [
    { name: 'webhook', type: 'text' },
    { name: 'due', type: 'number' },
    { name: 'created', type: 'number' },
  ]);
  deliveries.addIndex('deliveries_0', false, 'webhook, id', '');
  deliveries.addIndex('deliveries_1', false, 'webhook, due', '');
  deliveries.addIndex('deliveries_2', false, 'created', '');
  app.save(deliveries);
});
