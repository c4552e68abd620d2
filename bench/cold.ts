import { join } from 'node:path';
import { startPinned, visitCounted } from './product.js';
import { peakMemory, show } from './scorecard.js';
import { COPIES, tenMillionLinks } from './stock.js';
import { takeTurns } from './turns.js';
import { below, writePaths, writeWorkload } from './workload.js';
import { visit } from './wrk.js';

/** Traffic that no cache can hold, against the usual, on one server with ten million links. */
export async function benchCold(passes: number, seconds: number, store: string) {
  const { env, codes } = await tenMillionLinks(store);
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
    show('Drawn evenly from ten million links, as a share of that', share('cold', 'warm'), { atLeast: 0.5 });
    show(
      '  p99 at that rate, ms',
      of(({ cold }) => cold.p99),
    );
    show('Unknown codes, as a share of that', share('unknown', 'warm'), { atLeast: 0.5 });
    show('Peak resident memory, MB', peakMemory(kurz.pid), { atMost: 700 });
  } finally {
    await kurz.stop();
    await kurz.dispose();
  }
}
