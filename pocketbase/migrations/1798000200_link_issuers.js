/* global migrate */

// A link now names the admin who made it, and ends with that admin's rights. For stored links, the audit record says
// who that was. Links and keys whose maker has already lost the right to make them are ended here.
migrate((app) => {
  const read = (record) => JSON.parse(record.getString('doc'));
  const write = (record, doc) => {
    record.set('doc', JSON.stringify(doc));
    app.save(record);
  };
  const users = new Map(app.findAllRecords('users').map((record) => [record.id, read(record)]));
  const isFormerAdmin = (id) => users.has(id) && (users.get(id).role !== 'admin' || users.get(id).disabled);
  const history = app.findRecordsByFilter('audit', `doc ~ '"action":"user.'`, '-id', 0, 0).map(read);

  for (const record of app.findAllRecords('invitations')) {
    const link = read(record);
    if (link.kind === 'setup') continue;
    const entries = history.filter(({ subject }) => subject === link.email);
    const made = entries.findIndex(
      ({ action }) => action === 'user.invited' || action === 'user.reset_issued',
    );
    if (made < 0) continue;
    const isOutdated = entries
      .slice(0, made)
      .some(({ action, details }) => action === 'user.password_changed' || details.disabled === true);
    const issuer = entries[made].by.id;
    if (isOutdated || isFormerAdmin(issuer)) app.delete(record);
    else write(record, { ...link, issuer });
  }

  for (const record of app.findAllRecords('keys')) {
    const key = read(record);
    if (key.role !== 'agent' && !key.revoked_at && isFormerAdmin(key.owner.id))
      write(record, { ...key, revoked_at: new Date().toISOString() });
  }
});
