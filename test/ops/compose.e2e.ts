import { cpSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { useFolder } from '../support/folder.js';
import { run, settingsOf } from '../support/manifests.js';

const REQUIRED = {
  KURZ_BASE_URL: 'https://short.example',
  KURZ_CLICKHOUSE_PASSWORD: 'a-password',
  KURZ_S3_SECRET_KEY: 'a-key',
};
const dockerfile = readFileSync('docker/Dockerfile', 'utf8');

// A copy, so that a developer's own .env neither counts nor is touched.
const folder = useFolder();
beforeAll(() => cpSync('docker', folder, { recursive: true, filter: (path) => !/^(\.env|tls)$/.test(basename(path)) }));

function servicesOf(file, variables = {}, ...more) {
  const lines = Object.entries(variables).map(([name, value]) => `${name}=${value}\n`);
  writeFileSync(join(folder, '.env'), lines.join(''));
  const files = [join(folder, file), ...more].flatMap((path) => ['--file', path]);
  return JSON.parse(run('docker-compose', [...files, 'config', '--format', 'json'])).services;
}

/** The image's variables under the service's. Each of the last stages builds on the one before it. */
function settingsIn({ build, environment }) {
  const stages = dockerfile.split(/^FROM /m);
  const upToTarget = stages.slice(0, stages.findLastIndex((stage) => stage.includes(` AS ${build.target}\n`)) + 1);
  const pairs = [...upToTarget.join('').matchAll(/^ENV (.*)/gm)].flatMap(([, line]) => line.split(' '));
  return settingsOf({ ...Object.fromEntries(pairs.map((pair) => pair.split('='))), ...environment });
}

const published = (services) =>
  Object.entries(services).flatMap(([name, { ports = [] }]) =>
    ports.map(({ host_ip, published, target }) => `${host_ip}:${published} ${name}:${target}`),
  );

test('the embedded profile needs no setting, keeps its data in a volume, and is reached only from the host', () => {
  const services = servicesOf('compose.yaml');
  const settings = settingsIn(services.kurz);
  expect(settings).toMatchObject({ profile: 'embedded', host: '0.0.0.0', internalHost: '127.0.0.1' });
  expect(settings.adminKey).toBeUndefined();
  expect(services.kurz.volumes).toMatchObject([{ type: 'volume', target: settings.dataDir }]);
  expect(published(services)).toEqual([`127.0.0.1:3000 kurz:${settings.port}`]);
  expect(settingsIn(servicesOf('compose.yaml', { ...REQUIRED, KURZ_REGION: 'home' }).kurz).region).toBe('home');
});

describe('the cluster', () => {
  let services;
  beforeAll(() => (services = servicesOf('compose.cluster.yaml', REQUIRED)));

  test.each(Object.keys(REQUIRED))('has no default for %s', (name) => {
    expect(() => servicesOf('compose.cluster.yaml', { ...REQUIRED, [name]: '' })).toThrow(name);
  });

  test('publishes only the edge, which cannot reach the stores', () => {
    expect(published(services)).toEqual(['0.0.0.0:80 edge:8080', '0.0.0.0:443 edge:8443']);
    for (const store of Object.keys(services.api.depends_on))
      expect(Object.keys(services[store].networks).filter((name) => name in services.edge.networks)).toEqual([]);
  });

  test('gives each role valid settings, which name its own stores and trust only the edge', () => {
    const processes = Object.values(services).filter(({ build }) => build);
    const all = processes.map(settingsIn);
    expect(all.map(({ role }) => role).sort()).toEqual(['api', 'redirect', 'redirect', 'worker']);
    for (const { profile, region, internalHost, trustedProxies, cluster, role } of all) {
      expect([profile, region, internalHost]).toEqual([
        'cluster',
        services.cassandra.environment.CASSANDRA_DC,
        '127.0.0.1',
      ]);
      expect(trustedProxies).toEqual(
        settingsOf({ KURZ_TRUSTED_PROXIES: services.edge.networks.front.ipv4_address }).trustedProxies,
      );
      const { cassandra, kafka, redis, clickhouse, s3 } = cluster;
      expect([clickhouse.credentials?.password, s3.credentials?.password]).toEqual([
        role === 'redirect' ? undefined : REQUIRED.KURZ_CLICKHOUSE_PASSWORD,
        role === 'worker' ? REQUIRED.KURZ_S3_SECRET_KEY : undefined,
      ]);
      const addresses = [...cassandra.hosts, ...kafka.brokers, redis.urls[0].host];
      if (role !== 'redirect') addresses.push(clickhouse.url.host);
      if (role === 'worker') addresses.push(s3.url.host);
      expect(Object.keys(services)).toEqual(expect.arrayContaining(addresses.map((each) => each.split(':')[0])));
    }
    expect(new Set(processes.map(({ volumes }) => volumes[0].source)).size).toBe(processes.length);
  });

  test("gives the edge its files, whose upstreams are each role's processes", () => {
    const files = services.edge.volumes.filter(({ target }) => target.endsWith('.conf'));
    expect(files.filter(({ source }) => !existsSync(source))).toEqual([]);
    const upstreams = readFileSync(files.find(({ target }) => target.endsWith('/upstreams.conf')).source, 'utf8');
    const blocks = [...upstreams.matchAll(/^upstream (\w+) \{([^}]*)/gm)];
    expect(blocks).toHaveLength(2);
    for (const [, role, block] of blocks) {
      const processes = Object.values(services).filter(({ environment }) => environment?.KURZ_ROLE === role);
      expect(new Set(block.match(/(?<=server )[^\s;]+/g))).toEqual(
        new Set(processes.map(({ networks }) => `${networks.front.ipv4_address}:3000`)),
      );
    }
  });

  test("takes the workflow's change, which lets the tests into ClickHouse", () => {
    const { clickhouse } = servicesOf('compose.cluster.yaml', REQUIRED, '.github/compose.tests.yaml');
    expect(clickhouse.environment).toEqual({ CLICKHOUSE_SKIP_USER_SETUP: '1' });
  });
});
