import { execFileSync, spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { availableParallelism, tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { benchAbuse } from './abuse.js';
import { benchCluster } from './cluster.js';
import { benchCold } from './cold.js';
import { benchEmbedded } from './embedded.js';
import { benchFeatures } from './features.js';
import { benchInterference } from './interference.js';
import { benchLinks } from './links.js';
import { describeMachine } from './machine.js';
import { benchReports } from './reports.js';
import { benchSoak } from './soak.js';
import { benchTransfer } from './transfer.js';

const SUITES: Record<string, (passes: number, seconds: number, store: string) => Promise<void>> = {
  embedded: benchEmbedded,
  cold: benchCold,
  interference: benchInterference,
  reports: benchReports,
  soak: benchSoak,
  links: benchLinks,
  abuse: benchAbuse,
  transfer: benchTransfer,
  features: () => benchFeatures(false),
  'cluster-features': () => benchFeatures(true),
  cluster: benchCluster,
};

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    passes: { type: 'string', default: '5' },
    seconds: { type: 'string', default: '20' },
    keep: { type: 'string' },
  },
});
const names = positionals.includes('all') ? Object.keys(SUITES) : positionals.length > 0 ? positionals : ['embedded'];
if (names.some((name) => !SUITES[name])) {
  const choices = [...Object.keys(SUITES), 'all'].join(' | ');
  throw new Error(`Usage: npm run bench -- [${choices}]… [--passes 5] [--seconds 20] [--keep FOLDER]`);
}

const missing = ['nginx', 'wrk', 'taskset'].filter((program) => spawnSync(program, ['-h']).error);
if (missing.length > 0) throw new Error(`The benchmark needs ${missing.join(' and ')} on the PATH.`);
if (availableParallelism() < 2) throw new Error('The benchmark needs two cores.');
// This script must stay off the core that is being measured.
execFileSync('taskset', ['-apc', '1', String(process.pid)]);

const store = resolve(values.keep ?? mkdtempSync(join(tmpdir(), 'kurz-stock-')));
try {
  for (const name of names) {
    console.log(`\n${name}: ${describeMachine()}`);
    await SUITES[name](Number(values.passes), Number(values.seconds), store);
  }
} finally {
  if (values.keep === undefined) rmSync(store, { recursive: true });
}
