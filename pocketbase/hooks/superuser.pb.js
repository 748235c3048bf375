/* global onBootstrap, $os, $security, Record */

// Runs inside PocketBase. Keeps the gateway's superuser in step with a secret file, which it makes on first
// start. The password is thus never on a command line, and a restored backup takes this machine's secret.
onBootstrap((event) => {
  event.next();
  const email = 'gateway@statewright.invalid';
  const file = $os.getenv('POCKETBASE_PASSWORD_FILE');

  let password = '';
  try {
    password = toString($os.readFile(file)).trim();
  } catch {
    // First start.
  }
  if (password === '') {
    password = $security.randomString(48);
    $os.writeFile(file, password, 0o600);
  }

  // For the route in writes.pb.js. It is encoded as a header carries it.
  event.app.store().set('statewright-password', encodeURIComponent(password));

  const superusers = event.app.findCollectionByNameOrId('_superusers');
  const [stored] = event.app.findRecordsByFilter(superusers, 'email = {:email}', '', 1, 0, { email });
  if (stored?.validatePassword(password)) return;
  const superuser = stored ?? new Record(superusers);
  superuser.setEmail(email);
  superuser.setPassword(password);
  event.app.save(superuser);
});
