import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { networkInterfaces } from 'node:os';
import { join, resolve } from 'node:path';
import { text } from 'node:stream/consumers';
import { ADMIN_KEY, useDeployment } from '../support/deployment.js';
import { useDns } from '../support/dns.js';
import { send } from '../support/http.js';
import { useService } from '../support/service.js';
import { makeThings } from './things.js';

const { SEED = '1', RUNS } = process.env;
const PHASES = RUNS ? 'examples,coverage,fuzzing,stateful' : 'examples,fuzzing';
const HOUR = 3_600_000;

const dns = useDns();
const receiver = useService(() => ({}));
const virusTotal = useService(() => ({ body: { data: { attributes: { last_analysis_stats: { harmless: 3 } } } } }));
const kurz = useDeployment(() => ({
  KURZ_DNS_SERVERS: dns.address,
  KURZ_WEBHOOK_NETWORKS: '127.0.0.1/32',
  KURZ_VIRUSTOTAL_URL: virusTotal.url,
  KURZ_VIRUSTOTAL_KEY: 'a-key-for-the-tests',
  KURZ_ANONYMOUS_LINKS: 'true',
  KURZ_REPORTS_PER_HOUR: '1000000',
}));

async function schemathesis(document: string, given: object) {
  const options = ['--seed', SEED, '--max-examples', RUNS ?? '5', '--phases', PHASES];
  const child = spawn(
    resolve('.cluster/schemathesis/bin/schemathesis'),
    ['--config-file', resolve('test/schema/schemathesis.toml'), 'run', document, ...options],
    {
      cwd: kurz.api.folder,
      env: {
        SCHEMATHESIS_HOOKS: resolve('test/schema/hooks.py'),
        PYTHONDONTWRITEBYTECODE: '1',
        PYTHONHASHSEED: SEED,
        API_KEY: ADMIN_KEY,
        GIVEN: JSON.stringify(given),
      },
    },
  );
  const [output, errors, [code]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'close')]);
  if (code !== 0) throw new Error(output + errors);
}

// The first admin stays, passwords and tokens are not guessed, no provider is set up, and no installation is made up.
test.each([
  ['api', 'port', ['deleteAccount', 'signIn', 'setUpAdmin', 'beginSignIn', 'finishSignIn']],
  ['internal', 'internalPort', ['importAll']],
])(
  'whatever is sent, /%s answers as its document says',
  async (name, port, outOfReach) => {
    // `npm run test:schema` sees to it, so that not even a mistake in the hooks lets a generated address be reached.
    expect(Object.keys(networkInterfaces())).toEqual(['lo']);
    const given = {
      receiver: receiver.url,
      kept: await makeThings(kurz, `${name}-kept`, receiver.url),
      spare: await makeThings(kurz, `${name}-spare`, receiver.url),
      answers: join(kurz.api.folder, `${name}.jsonl`),
    };
    await schemathesis(`http://127.0.0.1:${kurz.api[port]}/${name}/openapi.json`, given);

    const answers = readFileSync(given.answers, 'utf8')
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
    // A 412 has found its link.
    const succeeded = new Set(
      answers.filter(([, status]) => status < 400 || status === 412).map(([operation]) => operation),
    );
    const { paths } = (await send(kurz.api[port], `/${name}/openapi.json`)).body;
    const operations = Object.values(paths)
      .flatMap(Object.values)
      .map(({ operationId }) => operationId);
    expect(operations.filter((each) => !succeeded.has(each) && !outOfReach.includes(each))).toEqual([]);
  },
  HOUR,
);
