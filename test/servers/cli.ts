import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fetchServers } from './fetch.js';
import { LOCAL_SETTINGS, startLocalCluster } from './local-cluster.js';
import { ROOT, Server } from './server.js';

const ENV_FILE = join(ROOT, 'env');

try {
  if (process.argv[2] === 'fetch') {
    fetchServers();
  } else if (process.argv[2] === 'up') {
    fetchServers();
    await startLocalCluster();
    writeFileSync(
      ENV_FILE,
      Object.entries(LOCAL_SETTINGS)
        .map(([name, value]) => `${name}=${value}\n`)
        .join(''),
    );
    console.log('The local cluster is running. Its settings are in .cluster/env.');
  } else {
    await Promise.all(Server.all().map((server) => server.remove()));
    rmSync(ENV_FILE, { force: true });
    console.log('The local cluster has stopped, and its data is gone.');
  }
} catch (error) {
  console.error((error as Error).message);
  process.exitCode = 1;
}
