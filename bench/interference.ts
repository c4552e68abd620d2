import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { paceDuring } from './pace.js';
import { command, startPinned, succeed, visitCounted } from './product.js';
import { show } from './scorecard.js';
import { copyOf, manyClicks } from './stock.js';
import { takeTurns } from './turns.js';
import { writeRows, writeWorkload } from './workload.js';
import { ON_SERVER_CORE } from './wrk.js';

const ROWS = 50_000;

/** Redirects at half the top rate while heavy work shares their one core, with ten million clicks stored. */
export async function benchInterference(_passes: number, seconds: number, store: string) {
  const { env, codes } = await manyClicks(store, 10_000_000);
  const server = await startPinned(copyOf(env));
  const { kurz, api } = server;
  try {
    const folder = writeWorkload(kurz.folder, codes);
    const top = await takeTurns(2, { top: (pass) => visitCounted(server, folder, pass, seconds / 2) });
    const load = { port: kurz.port, rate: top.rate('top') / 2, folder };
    const fresh = () => join(folder, randomUUID());
    const files = [0, 1].map((nth) => writeRows(fresh(), ROWS, nth * ROWS));
    const tasks = {
      'an import of 50,000 rows': () => command(kurz, ['import', files.shift()!]),
      'an export of all links': () => command(kurz, ['export', '-o', `${fresh()}.csv`]),
      'a backup': () => command(kurz, ['backup', fresh()], ON_SERVER_CORE),
      'a filtered report on all links': () => succeed(api.get('/analytics?device=mobile&group_by=country')),
    };
    const all = () => Promise.all(Object.values(tasks).map((task) => task()));

    const idle = await paceDuring(load, () => sleep(seconds * 1000));
    show(`At ${Math.round(load.rate)} redirects a second, p99 in ms`, idle.p99);
    const atMost = Math.round(Math.max(20, 3 * idle.p99));
    for (const [name, task] of Object.entries({ ...tasks, 'all four at once': all })) {
      const { p99, longest, seconds } = await paceDuring(load, task);
      show(`  during ${name} (${seconds.toFixed(1)} s, longest ${longest.toFixed(0)} ms)`, p99, { atMost });
    }
  } finally {
    await kurz.dispose();
  }
}
