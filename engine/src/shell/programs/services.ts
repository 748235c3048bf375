import type { ParsedArguments } from '../arguments.ts';
import type { EffectKind } from '../effects.ts';
import type { ProgramAnalyzer, ProgramSpec } from '../model.ts';
import { defineSubcommands, defineFormatter, defineTable } from './table.ts';

/** A container often has the project mounted, so its command is judged like any other. */
const IN_CONTAINER: ProgramSpec = {
  does: 'run',
  ordered: true,
  valued: `-e --env --env-file -v --volume --mount -w --workdir -u --user -p --publish --name --network --entrypoint
    --platform -l --label -m --memory --cpus -h --hostname --add-host --restart --pull --gpus`,
  inspect: (analyzer, args) =>
    analyzer.runCommand([...args.values('--entrypoint'), ...args.operands.slice(1)]),
};

const BUILD: ProgramSpec = { does: 'run', options: { '--push': 'publish' } };

const COMPOSE = defineSubcommands(
  {
    'ps ls logs images top version port events': 'read',
    config: {
      does: 'read',
      valued: '-o --output',
      options: { '-o --output': 'writes value' },
      inspect: (analyzer) => analyzer.markEnvironmentDump(),
    },
    'run exec': IN_CONTAINER,
    build: BUILD,
    down: { does: 'run', options: { '-v --volumes --rmi': 'destroy' } },
    rm: 'destroy',
    cp: 'write',
    'push publish': 'publish',
  },
  { otherwise: 'run', valued: '-f --file -p --project-name --profile --env-file --project-directory' },
);

const DOCKER_COMMON = {
  'ps ls list images logs inspect version info history top stats port diff df show events': 'read',
  'run exec': IN_CONTAINER,
  build: BUILD,
  'rm rmi remove prune': 'destroy',
  'push login': 'publish',
  cp: 'write',
  'save export': { does: 'run', valued: '-o --output', options: { '-o --output': 'writes value' } },
} satisfies Parameters<typeof defineTable>[0];

const DESTRUCTIVE_QUERY =
  /\b(?:drop\s+\w|truncate\s|delete\s+from|flushall|flushdb|dropDatabase|deleteMany)/i;

function analyzeDatabaseClient(analyzer: ProgramAnalyzer, { words }: ParsedArguments): void {
  const text = `${words.join('\n')}\n${analyzer.command.input ?? ''}`;
  if (DESTRUCTIVE_QUERY.test(text)) analyzer.addEffect('destroy', 'deletes data');
  if (/^\s{0,8}(?:\.(?:shell|system|output|once|save|backup)\b|\\[!ow]\s)|writefile\(/im.test(text))
    analyzer.addEffect('inline');
}

const CLOUD_READS =
  /^(?:describe|list|get|show|ls|lookup|search|head|tail|logs?|status|info|version|help|whoami|read|view|inspect|dev|build)(?:-|$)/;
const CLOUD_CHANGES =
  /^(?:create|delete|deploy|update|put|set|rm|rb|mv|cp|sync|run|start|stop|invoke|remove|destroy|add)(?:-|$)/;

/** Cloud tools have thousands of commands, which their verbs sort well enough. */
const CLOUD: ProgramSpec = {
  valued: '--profile --region --project --output --query --format',
  inspect(analyzer, { operands }) {
    const verb = operands
      .slice(0, 5)
      .find((word, at) => CLOUD_READS.test(word) || (CLOUD_CHANGES.test(word) && (at > 0 || word !== 'run')));
    analyzer.addEffect(verb !== undefined && CLOUD_READS.test(verb) ? 'run' : 'publish');
  },
};

const defineTerraform = (version: EffectKind): ProgramSpec =>
  defineSubcommands(
    {
      version,
      'show output providers graph validate plan test': 'run',
      fmt: { ...defineFormatter('-check'), wholeNames: true },
      'init get': 'edit',
      'state workspace': defineSubcommands({ 'list show': 'run' }, { otherwise: 'publish' }),
    },
    { otherwise: 'publish', wholeNames: true },
  );

export const SERVICES = defineTable({
  'docker podman nerdctl': defineSubcommands(
    {
      ...DOCKER_COMMON,
      compose: COMPOSE,
      'container image volume network system buildx builder context manifest':
        defineSubcommands(DOCKER_COMMON),
      'stack service swarm': defineSubcommands({ 'ls ps logs inspect': 'read' }, { otherwise: 'publish' }),
    },
    { otherwise: 'run', valued: '-H --host -c --context --config -l --log-level' },
  ),
  'docker-compose podman-compose': COMPOSE,
  'kubectl oc': defineSubcommands(
    {
      'get describe logs top explain version api-resources api-versions events': 'read',
      'diff kustomize wait port-forward proxy cluster-info': 'run',
      config: defineSubcommands(
        { 'view current-context get-contexts get-clusters': 'read' },
        { otherwise: 'outside' },
      ),
      'rollout auth': defineSubcommands({ 'status history can-i whoami': 'read' }, { otherwise: 'publish' }),
    },
    { otherwise: 'publish', valued: '-n --namespace --context --kubeconfig --cluster --user -s --server' },
  ),
  helm: defineSubcommands(
    {
      'list ls status get history version env': 'read',
      'template lint show search diff': 'run',
      'repo dependency dep create package pull': 'edit',
    },
    { otherwise: 'publish', valued: '-n --namespace --kube-context' },
  ),
  'terraform tofu': defineTerraform('read'),
  // It may fetch the module and run hooks before any subcommand.
  terragrunt: defineTerraform('run'),
  'aws gcloud gsutil az doctl vercel netlify fly flyctl heroku wrangler firebase railway supabase serverless sls sam eas':
    CLOUD,
  'pulumi cdk': defineSubcommands({ 'preview synth diff ls list': 'run' }, { otherwise: 'publish' }),
  'ansible ansible-playbook fastlane kamal cap': 'publish',
  'psql mysql mariadb mongosh mongo redis-cli sqlite3 duckdb': {
    does: 'run',
    inspect: analyzeDatabaseClient,
  },
  'dropdb dropuser': 'destroy',
  'pg_dump mysqldump': {
    does: 'run',
    valued: '-f --file --result-file',
    options: { '-f --file --result-file': 'writes value' },
  },
});
