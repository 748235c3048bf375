import type { ParsedArguments } from '../arguments.ts';
import type { ProgramAnalyzer, ProgramSpec } from '../model.ts';
import { ANY_NAMES } from '../words.ts';
import { defineSubcommands, defineTable } from './table.ts';

const LOOPBACK = /^(?:https?:\/\/)?(?:localhost|127\.0\.0\.1|0\.0\.0\.0|\[::1\])(?::[\d\ufdd2]+)?(?:[/?]|$)/;
const READING_METHOD = /^(?:GET|HEAD|OPTIONS)$/i;

/** Sending to a server on this machine is how an application is tried out. */
function analyzeRequest(analyzer: ProgramAnalyzer, urls: readonly string[], sends: boolean): void {
  if (!sends) return analyzer.addEffect('network');
  analyzer.addEffect(urls.every((url) => LOOPBACK.test(url)) ? 'run' : 'publish');
}

const CURL_DATA =
  '-d --data --data-raw --data-binary --data-ascii --data-urlencode --json -F --form --form-string -T --upload-file';
const CURL_WRITES =
  '-o --output -D --dump-header -c --cookie-jar --trace --trace-ascii --stderr --libcurl --etag-save --hsts --alt-svc';

const CURL: ProgramSpec = {
  valued: `${CURL_DATA} ${CURL_WRITES} -X --request -H --header -u --user -A --user-agent -b --cookie -e -m --max-time -w
    --write-out -x --proxy -K --config -r -E -C -y -Y -z --url --connect-timeout --retry --retry-delay --cacert --output-dir`,
  options: { '--output-dir': 'enters value', [CURL_WRITES]: 'writes value' },
  inspect(analyzer, args) {
    if (args.has('-K --config')) analyzer.addEffect('opaque');
    if (args.has('-O --remote-name --remote-name-all')) analyzer.addFileOperation('write', `./${ANY_NAMES}`);
    const changing = args.values('-X --request').some((method) => !READING_METHOD.test(method));
    analyzeRequest(
      analyzer,
      [...args.operands, ...args.values('--url')],
      changing || (args.has(CURL_DATA) && !args.has('-G --get')),
    );
  },
};

const WGET: ProgramSpec = {
  valued:
    '-O --output-document -o --output-file -a --append-output -P --directory-prefix -t -T -U -e --header --method --post-data',
  options: {
    '-O --output-document -o --output-file -a --append-output --save-cookies': 'writes value',
    '-e --execute': 'opaque',
  },
  inspect(analyzer, args) {
    if (!args.has('-O --output-document --spider'))
      analyzer.addFileOperation('write', `${args.values('-P --directory-prefix')[0] ?? '.'}/${ANY_NAMES}`);
    analyzeRequest(
      analyzer,
      args.operands,
      args.has('--post-data --post-file --method --body-data --body-file'),
    );
  },
};

function analyzeGhApi(analyzer: ProgramAnalyzer, args: ParsedArguments): void {
  const [method] = args.values('-X --method');
  const query =
    args.operands[0] === 'graphql' && !args.words.some((word) => /mutation|=@|[\ufdd0\ufdd1]/.test(word));
  const sends = args.has('--input') || (args.has('-f -F --field --raw-field') && !query);
  if (args.mayHideOption || (method === undefined ? sends : !READING_METHOD.test(method)))
    analyzer.addEffect('publish');
}

const GH_READS: ProgramSpec = { does: 'read', options: { '--web': 'network' } };
const GH_GROUP = defineSubcommands(
  { 'view list ls status diff checks watch get check': GH_READS, 'checkout co clone download': 'edit' },
  { otherwise: 'publish', valued: '-R --repo' },
);

export const NETWORK = defineTable({
  curl: CURL,
  wget: WGET,
  'http https xh': {
    valued: '-o --output -a --auth',
    options: { '-o --output': 'writes value', '-d --download': 'write' },
    inspect(analyzer, { operands }) {
      const method = /^[A-Z]+$/.test(operands[0] ?? '') ? operands[0] : undefined;
      const [url = '', ...items] = operands.slice(method ? 1 : 0);
      analyzeRequest(
        analyzer,
        [url.replace(/^:/, 'localhost:')],
        method ? !READING_METHOD.test(method) : items.some((item) => /^[^=]+=(?!=)/.test(item)),
      );
    },
  },
  'ping dig nslookup host traceroute whois': 'network',
  'ssh scp sftp ftp lftp telnet socat mosh rclone mail sendmail': 'publish',
  'nc ncat netcat': { does: 'publish', unless: { '-z': 'network' } },
  'gh glab': defineSubcommands(
    {
      'pr mr issue repo run workflow release gist label cache project ruleset variable secret ci': GH_GROUP,
      'search status version help': GH_READS,
      api: {
        valued: '-X --method -f -F --field --raw-field -H --header -q --jq -t --template --input',
        inspect: analyzeGhApi,
      },
      auth: defineSubcommands(
        { status: { does: 'read', options: { '-t --show-token': 'outside' } } },
        { otherwise: 'outside' },
      ),
      'copilot agent-task': 'forbidden',
      browse: 'run',
    },
    { otherwise: 'publish', valued: '-R --repo' },
  ),
});
