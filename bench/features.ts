import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { fetchServers } from '../test/servers/fetch.js';
import { startLocalCluster } from '../test/servers/local-cluster.js';
import { Deployment } from '../test/support/deployment.js';
import { benchDashboard } from './dashboard.js';
import { benchCommand } from './features/command.js';
import { benchRest } from './features/rest.js';
import type { Site } from './features/site.js';
import { benchVisits } from './features/visits.js';
import { countedClicks, until, untilIndexed } from './product.js';
import { described, destination, writeWorkload } from './workload.js';
import { visit } from './wrk.js';

const SIZES = [
  { links: 100, secondsOfClicks: 1, items: 10 },
  { links: 20_000, secondsOfClicks: 15, items: 1000 },
];
const SETTINGS = {
  KURZ_BASE_URL: undefined,
  KURZ_TRUSTED_PROXIES: '127.0.0.1',
  KURZ_WEBHOOK_NETWORKS: '127.0.0.1',
  KURZ_ANONYMOUS_LINKS: 'true',
};

/** Every feature through every interface, one call at a time, on a small and a large installation of one profile. */
export async function benchFeatures(isCluster: boolean) {
  if (isCluster) await (fetchServers(), startLocalCluster());
  const receiver = createServer((request, response) => request.resume().on('end', () => response.end()));
  await once(receiver.listen(0, '127.0.0.1'), 'listening');
  const receiverUrl = `http://127.0.0.1:${(receiver.address() as AddressInfo).port}/`;
  const deployments = SIZES.map(() => new Deployment(isCluster));
  try {
    const sites: Site[] = [];
    for (const [at, { links, secondsOfClicks, items }] of SIZES.entries()) {
      const kurz = await deployments[at].start(SETTINGS, ['taskset', '-c', '0,1']);
      const api = kurz.admin;
      const codes = await api.createLinks(links, destination, described(links));
      await untilIndexed(api, codes.at(-1)!);
      const { requests } = await visit(
        kurz.redirect.port,
        writeWorkload(kurz.redirect.folder, codes),
        0,
        secondsOfClicks,
      );
      await until(async () => (await countedClicks(api)) >= requests);
      console.log(`${links} links, ${requests} clicks, and ${items} items in each bulk call, file or list`);
      sites.push({ kurz, api, codes, items, receiverUrl });
    }
    await benchVisits(sites);
    await benchDashboard(sites.map(({ kurz, api }) => ({ kurz: kurz.api, api })));
    await benchCommand(sites);
    await benchRest(sites);
  } finally {
    receiver.close().closeAllConnections();
    for (const kurz of deployments) await kurz.dispose();
  }
}
