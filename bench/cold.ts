import { mkdtempSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { startPinned, visitCounted } from './product.js';
import { peakMemory, show } from './scorecard.js';
import { COPIES, copyOf, tenMillionLinks } from './stock.js';
import { takeTurns } from './turns.js';
import { below, writePaths, writeWorkload } from './workload.js';
import type { Env } from '../test/support/kurz-process.js';
import { visit } from './wrk.js';

/** Traffic that no cache can hold, against the usual, on one server with ten million links. */
export async function benchCold(passes: number, seconds: number, store: string) {
  const { env, codes } = await tenMillionLinks(store);
  const memory = mkdtempSync('/dev/shm/kurz-');
  try {
    console.log("With SQLite's file in memory:");
    await compareTraffic(copyOf(env, memory), codes, passes, seconds, { atLeast: 0.5 });
  } finally {
    rmSync(memory, { recursive: true });
  }
  console.log('With it on the disk, and cached as far as the system sees fit:');
  await compareTraffic(env, codes, 1, seconds, {});
}

async function compareTraffic(env: Env, codes: string[], passes: number, seconds: number, bound: object) {
  const server = await startPinned(env);
  const { kurz } = server;
  try {
    const [warm, other] = ['warm', 'other'].map((name) => writeWorkload(join(kurz.folder, name), codes));
    const anyCode = () => codes[below(codes.length)];
    const { of, rate, share } = await takeTurns(passes, {
      warm: async (pass) => {
        // The other kinds of traffic have pushed its links out of the cache.
        await visitCounted(server, warm, passes + pass, Math.ceil(seconds / 2));
        return visitCounted(server, warm, pass, seconds);
      },
      cold: (pass) => {
        writePaths(other, () => anyCode() + (below(COPIES + 1) || ''));
        return visitCounted(server, other, pass, seconds);
      },
      unknown: (pass) => {
        writePaths(other, () => `${anyCode().slice(0, 4)}${anyCode().slice(4)}z`);
        return visit(kurz.port, other, pass, seconds, 'unknown');
      },
    });
    show('Warm redirects a second', rate('warm'));
    show('Drawn evenly from ten million links, as a share of that', share('cold', 'warm'), bound);
    show(
      '  p99 at that rate, ms',
      of(({ cold }) => cold.p99),
    );
    show('Unknown codes, as a share of that', share('unknown', 'warm'), bound);
    show('Peak resident memory, MB', peakMemory(kurz.pid), { atMost: 700 });
  } finally {
    await kurz.stop();
    await kurz.dispose();
  }
}
