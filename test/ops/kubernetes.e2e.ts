import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { parseAllDocuments } from 'yaml';
import { createSecurity } from '../servers/security.js';
import { useFolder } from '../support/folder.js';
import { run, settingsOf } from '../support/manifests.js';
import { eventually } from '../support/wait.js';

const COMPONENT = 'app.kubernetes.io/component';
const REGIONS = ['eu', 'us', 'asia'];

/** The Secrets that docs/deploy.md tells an operator to create, with the keys that it lists. */
const SECRETS = Object.fromEntries(
  [...readFileSync('docs/deploy.md', 'utf8').matchAll(/^\| `(kurz-[\w-]+)` +\|([^|]*)/gm)].map(([, name, keys]) => [
    name,
    Object.fromEntries(
      (keys.match(/(?<=`)[\w.]+(?=`)/g) ?? []).map((key) => [
        key,
        key === 'KURZ_REDIS_URL' ? 'rediss://redis.example:6379' : 'x'.repeat(32),
      ]),
    ),
  ]),
);

const folder = useFolder();
const regions = {};
let authority;

beforeAll(() => {
  authority = createSecurity(folder).cert;
  for (const region of REGIONS)
    regions[region] = parseAllDocuments(run('kubectl', ['kustomize', `k8s/overlays/${region}`])).map((document) =>
      document.toJS(),
    );
});

const ofKind = (region, ...kinds) => regions[region].filter(({ kind }) => kinds.includes(kind));
const configMap = (region, name) => ofKind(region, 'ConfigMap').find(({ metadata }) => metadata.name === name).data;

function podsOf(region) {
  return ofKind(region, 'Deployment', 'Job', 'CronJob').map(({ kind, metadata, spec }) => {
    const { template } = spec.jobTemplate?.spec ?? spec;
    const { labels } = template.metadata;
    const [container] = template.spec.containers;
    return { kind, name: metadata.name, labels, component: labels[COMPONENT], spec: template.spec, container };
  });
}

const podOf = (region, component) => podsOf(region).find((pod) => pod.component === component);

function variablesOf(region, { container: { envFrom = [], env = [] } }) {
  return Object.assign(
    {},
    ...envFrom.map(({ configMapRef, secretRef }) =>
      configMapRef ? configMap(region, configMapRef.name) : SECRETS[secretRef.name],
    ),
    ...env.map(({ name, value }) => ({ [name]: value })),
  );
}

function settingsIn(region, pod) {
  const variables = variablesOf(region, pod);
  expect(pod.container.volumeMounts.map(({ mountPath }) => mountPath)).toContain(dirname(variables.KURZ_TLS_CA_FILE));
  return settingsOf({ ...variables, KURZ_TLS_CA_FILE: authority });
}

function selects({ matchLabels = {}, matchExpressions = [] }, { labels }) {
  return (
    Object.entries(matchLabels).every(([key, value]) => labels[key] === value) &&
    matchExpressions.every(({ key, operator, values }) => operator === 'In' && values.includes(labels[key]))
  );
}

const policiesFor = (region, pod) =>
  ofKind(region, 'NetworkPolicy').flatMap(({ spec }) => (selects(spec.podSelector, pod) ? [spec] : []));

test('what belongs beside ClickHouse runs in one region, whose workers read the Kafka of all', () => {
  const everywhere = ['api', 'backup-cassandra', 'edge', 'redirect'];
  const components = (region) => new Set(podsOf(region).map(({ component }) => component));
  expect(REGIONS.map(components)).toEqual(
    [[...everywhere, 'backup-clickhouse', 'migrate', 'worker'], everywhere, everywhere].map((list) => new Set(list)),
  );
  const { brokers, otherRegions } = settingsIn('eu', podOf('eu', 'worker')).cluster.kafka;
  expect([brokers, ...otherRegions]).toEqual(
    REGIONS.map((region) => settingsIn(region, podOf(region, 'redirect')).cluster.kafka.brokers),
  );
});

describe.each(REGIONS)('in %s', (region) => {
  const processes = () => podsOf(region).filter(({ container }) => container.name === 'kurz');

  test('each process has valid settings, and may reach the stores of its role with TLS and a password', () => {
    const STORES = {
      redirect: ['cassandra', 'redis', 'kafka'],
      api: ['cassandra', 'redis', 'clickhouse'],
      worker: ['cassandra', 'kafka', 'clickhouse', 's3'],
      migrate: ['cassandra', 'clickhouse'],
    };
    for (const pod of processes()) {
      const settings = settingsIn(region, pod);
      expect(settings).toMatchObject({ profile: 'cluster', region, role: pod.kind === 'Job' ? 'all' : pod.component });
      const { cassandra, redis, kafka, clickhouse, s3 } = settings.cluster;
      const portOf = (address) => Number(address.split(':')[1] ?? 443);
      const reach = {
        cassandra: [cassandra.tls && cassandra.credentials, portOf(cassandra.hosts[0])],
        redis: [redis.urls[0].protocol === 'rediss:', portOf(redis.urls[0].host)],
        kafka: [kafka.tls && kafka.credentials, portOf(kafka.brokers[0])],
        clickhouse: [clickhouse.url.protocol === 'https:' && clickhouse.credentials, portOf(clickhouse.url.host)],
        s3: [s3.url.protocol === 'https:' && s3.credentials, portOf(s3.url.host)],
      };
      expect(Object.keys(reach).filter((store) => reach[store][0])).toEqual(STORES[pod.component]);
      const open = policiesFor(region, pod).flatMap(({ egress = [] }) => egress.flatMap(({ ports = [] }) => ports));
      expect(new Set(open.map(({ port }) => port))).toEqual(
        new Set([53, ...STORES[pod.component].map((store) => reach[store][1])]),
      );
    }
  });

  test('each Deployment is probed, sized, scaled, budgeted and spread over zones', () => {
    for (const pod of podsOf(region).filter(({ kind }) => kind === 'Deployment')) {
      const { ports, readinessProbe, livenessProbe, resources } = pod.container;
      for (const { httpGet, tcpSocket } of [readinessProbe, livenessProbe])
        expect(ports.map(({ name }) => name)).toContain((httpGet ?? tcpSocket).port);
      expect(resources).toMatchObject({ requests: { cpu: expect.anything() }, limits: { memory: expect.anything() } });
      const scalers = ofKind(region, 'HorizontalPodAutoscaler');
      expect(scalers.filter(({ spec }) => spec.scaleTargetRef.name === pod.name)).toHaveLength(1);
      expect(ofKind(region, 'PodDisruptionBudget').filter(({ spec }) => selects(spec.selector, pod))).toHaveLength(1);
      const spread = pod.spec.topologySpreadConstraints.filter(({ labelSelector }) => selects(labelSelector, pod));
      expect(spread.map(({ topologyKey }) => topologyKey)).toContain('topology.kubernetes.io/zone');
    }
  });

  test('every pod is confined, and names only Secrets that the docs list', () => {
    for (const { spec, container } of podsOf(region)) {
      expect(spec).toMatchObject({
        automountServiceAccountToken: false,
        enableServiceLinks: false,
        securityContext: { runAsNonRoot: true, seccompProfile: { type: 'RuntimeDefault' } },
      });
      expect(container.securityContext).toEqual({
        allowPrivilegeEscalation: false,
        readOnlyRootFilesystem: true,
        capabilities: { drop: ['ALL'] },
      });
      const sources = spec.volumes.flatMap((volume) => volume.projected?.sources ?? volume);
      const secrets = [...sources, ...(container.envFrom ?? [])].flatMap(
        ({ secret, secretRef }) => secret?.secretName ?? (secret ?? secretRef)?.name ?? [],
      );
      expect(Object.keys(SECRETS)).toEqual(expect.arrayContaining(secrets));
    }
    expect(ofKind(region, 'Secret')).toEqual([]);
  });

  test('only the edge is open to all, and the internal port only to monitoring', () => {
    const ways = podsOf(region).flatMap((pod) => {
      const policies = policiesFor(region, pod);
      expect(new Set(policies.flatMap(({ policyTypes }) => policyTypes))).toEqual(new Set(['Ingress', 'Egress']));
      return policies
        .flatMap(({ ingress = [] }) => ingress)
        .flatMap(({ from = [{}], ports }) =>
          from.map(({ podSelector, namespaceSelector }) => {
            const source = Object.values((podSelector ?? namespaceSelector)?.matchLabels ?? ['anyone']);
            return `${source} ${pod.component}:${ports.map(({ port }) => port)}`;
          }),
        );
    });
    expect(ways.filter((way) => way !== 'monitoring worker:3001').sort()).toEqual([
      'anyone edge:8080,8443',
      'edge api:3000',
      'edge redirect:3000',
      'monitoring api:3001',
      'monitoring redirect:3001',
    ]);
    const outside = ofKind(region, 'Service').filter(({ spec }) => spec.type);
    expect(outside).toMatchObject([{ spec: { selector: { [COMPONENT]: 'edge' }, externalTrafficPolicy: 'Local' } }]);
  });
});

test('each backup script is given every variable that it reads', () => {
  for (const pod of podsOf('eu').filter(({ kind }) => kind === 'CronJob')) {
    const scripts = configMap('eu', pod.spec.volumes.find(({ name }) => name === 'scripts').configMap.name);
    const script = scripts[pod.container.command[1].replace('/scripts/', '')];
    expect(Object.keys(variablesOf('eu', pod))).toEqual(expect.arrayContaining(script.match(/(?<=\$)[A-Z][A-Z_]+/g)));
  }
});

test('the edge has the configuration that is tested, which nginx accepts with these upstreams', () => {
  const { spec, container } = podOf('eu', 'edge');
  const files = configMap('eu', spec.volumes[0].projected.sources[0].configMap.name);
  expect(files['nginx.conf']).toBe(readFileSync('docker/edge/nginx.conf', 'utf8'));
  const services = ofKind('eu', 'Service').map(({ metadata, spec }) => `${metadata.name}:${spec.ports[0].port}`);
  expect(services).toEqual(expect.arrayContaining(files['upstreams.conf'].match(/(?<=server )[^\s;]+/g)));

  const local = (text) =>
    text
      .replace(/(?<=server )kurz-\w+/g, '127.0.0.1')
      .replace(/(?<=^listen )\d+/m, `unix:${folder}/$&`)
      .replace('/dev/stdout', 'access.log')
      .replace('tls/tls.crt', 'public.crt')
      .replace('tls/tls.key', 'private.key');
  for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), local(text));
  const [program, ...args] = container.command.map((word) => word.replace(/^\/(tmp|etc\/kurz)/, folder));
  expect(() => run(program, [...args, '-t'])).not.toThrow();
});

test('a redirect pod has room for its spool, and does not stop while clicks wait in it', async () => {
  const pod = podOf('eu', 'redirect');
  const { dataDir, spoolBytes } = settingsIn('eu', pod);
  const mount = pod.container.volumeMounts.find(({ mountPath }) => dataDir.startsWith(`${mountPath}/`));
  const { sizeLimit } = pod.spec.volumes.find(({ name }) => name === mount.name).emptyDir;
  expect(Number(/^(\d+)Gi$/.exec(sizeLimit)[1]) * 2 ** 30).toBeGreaterThan(spoolBytes);

  const segment = join(folder, 'spool/waiting.clicks');
  mkdirSync(dirname(segment));
  writeFileSync(segment, '');
  const [shell, flag, script] = pod.container.lifecycle.preStop.exec.command;
  const env = { PATH: process.env.PATH, KURZ_DATA_DIR: folder };
  const hook = spawn(shell, [flag, `sleep() { echo "$1"; command sleep 0.01; }\n${script}`], { env, timeout: 60_000 });
  const exited = once(hook, 'exit');
  let pauses = '';
  hook.stdout.on('data', (chunk) => (pauses += chunk));
  await eventually(() => expect(pauses).toMatch(/^10\n(1\n){3}/));
  expect(hook.exitCode).toBeNull();
  rmSync(segment);
  expect(await exited).toEqual([0, null]);
});
