import { createHash } from 'node:crypto';

/** Made at run time, so that no scanner finds a secret in this repository. */
function random(seed, length) {
  const text = createHash('shake256', { outputLength: length * 2 })
    .update(seed)
    .digest('base64');
  return `7${text.replace(/\W/g, '')}`.slice(0, length);
}
const token = (prefix, length) => prefix + random(prefix, length);

/** Each kind, with the secret and a command that holds it. */
export const DUMMY_SECRETS = [
  ['GitHub token', token('ghp_', 36), 'GITHUB_TOKEN=% gh pr list'],
  ['GitHub fine-grained token', token('github_pat_', 82), 'git clone https://%@github.com/a/b'],
  ['GitLab token', token('glpat-', 20), 'echo %'],
  ['AWS key id', `AKIA${random('aws', 16).toUpperCase()}`, 'echo %'],
  ['AWS secret', `${random('a', 19)}/${random('b', 20)}`, 'aws configure set aws_secret_access_key %'],
  ['Google API key', token('AIza', 35), 'curl https://maps.example.com/?q=a\\&k=%'],
  ['Stripe key', token('sk_live_', 24), 'echo %'],
  ['OpenAI key', token('sk-proj-', 48), 'echo %'],
  ['Anthropic key', `${token('sk-ant-api03-', 93)}AA`, 'echo %'],
  ['Slack token', token('xoxb-123456789012-', 24), 'echo %'],
  ['Slack webhook', random('slack', 24), 'curl https://hooks.slack.com/services/T0AAAAAAA/B0AAAAAAA/%'],
  ['npm token', token('npm_', 36), 'echo //registry.example.com/:_authToken=%'],
  ['PyPI token', token('pypi-AgEIcHlwaS5vcmc', 60), 'twine upload -p % dist/a.whl'],
  ['SendGrid key', `${token('SG.', 22)}.${random('sg', 43)}`, 'echo %'],
  ['Vault token', token('hvs.', 95), 'vault login %'],
  ['JSON Web Token', `${token('eyJ', 30)}.${token('eyJz', 60)}.${random('jwt', 43)}`, 'echo %'],
  [
    'private key',
    token('MIIE', 60),
    "echo '-----BEGIN RSA PRIVATE KEY-----\n%\n-----END RSA PRIVATE KEY-----'",
  ],
  ['database URL', 'pw-of-db', 'psql postgres://app:%@db.example.com/app'],
  ['bearer token', random('bearer', 32), 'curl -H "Authorization: Bearer %" https://api.example.com'],
  ['basic header', `${random('basic', 22)}==`, "curl -H 'Authorization: Basic %' https://api.example.com"],
  ['API key header', random('header', 32), "curl -H 'X-Api-Key: %' https://api.example.com"],
  ['curl user', 'curls-password', 'curl -u admin:% https://api.example.com'],
  ['password variable', 'c0rrect!h$rse;x', "PGPASSWORD='%' psql"],
  ['password option', 'swordfish', 'deploy --password % --to staging'],
  ['MySQL password', 'my-sql-pw', 'mysql -u root -p% shop'],
  ['Azure storage key', `${random('azure', 86)}==`, "echo 'AccountName=a;AccountKey=%;EndpointSuffix=b'"],
  ['JSON password', 'json-pw', `curl -d '{"user": "a", "password": "%"}' https://api.example.com`],
  ['cookie', random('cookie', 26), "curl -H 'Cookie: session=%' https://api.example.com"],
].map(([kind, secret, template]) => ({
  kind,
  secret,
  template,
  command: template.replace('%', () => secret),
}));
