import { createLinks, startPinned, visitCounted } from './product.js';
import { peakMemory, show } from './scorecard.js';
import { takeTurns } from './turns.js';
import { destination, writeWorkload } from './workload.js';
import { startYardsticks, type Yardsticks } from './yardsticks.js';

const LINKS = 100_000;

/** The whole product on one core, taking turns with nginx and bare Node. */
export async function benchEmbedded(passes: number, seconds: number) {
  const server = await startPinned();
  const { kurz, api } = server;
  let yardsticks: Yardsticks | undefined;
  try {
    const codes = await api.createLinks(LINKS, destination);
    writeWorkload(kurz.folder, codes);
    const { nginx, bare } = (yardsticks = await startYardsticks(kurz.folder, codes));
    const brief = Math.ceil(seconds / 4);
    const { rounds, of, rate, share } = await takeTurns(passes, {
      bare: (pass) => bare(pass, brief),
      nginx: (pass) => nginx(pass, seconds),
      redirects: (pass) => visitCounted(server, kurz.folder, pass, seconds),
      bareClosing: (pass) => bare(pass, brief, 'closing'),
      nginxClosing: (pass) => nginx(pass, brief, 'closing'),
      closing: (pass) => visitCounted(server, kurz.folder, pass, brief, 'closing'),
      creations: () => createLinks(server, brief),
      bulk: () => createLinks(server, brief, 1000),
    });

    show('nginx map, redirects a second', rate('nginx'));
    show(
      "  share of the server's core in use",
      of(({ nginx }) => nginx.busy),
      { atLeast: 0.9 },
    );
    show('Bare node:http, as a share of nginx', share('bare', 'nginx'));
    show('Kurz, redirects a second', rate('redirects'));
    show('  as a share of nginx', share('redirects', 'nginx'), { atLeast: 0.3 });
    show(
      '  p99 at that rate, ms',
      of(({ redirects }) => redirects.p99),
    );
    show(
      '  seconds until every click is reported, worst pass',
      Math.max(...rounds.map(({ redirects }) => redirects.lag)),
      { atMost: 5 },
    );
    show('With a connection for each, redirects a second', rate('closing'));
    // wrk pays as much for a connection as nginx does, and may not keep it busy.
    show(
      '  as a share of nginx doing the same with all of its core',
      of(({ closing, nginxClosing }) => closing.rate / (nginxClosing.rate / nginxClosing.busy)),
      { atLeast: 0.5 },
    );
    show('  as a share of bare node:http doing the same', share('closing', 'bareClosing'));
    show('Single creations a second', rate('creations'));
    show("  as a share of nginx's redirects", share('creations', 'nginx'), { atLeast: 0.04 });
    show('Bulk creations a second', rate('bulk'));
    show("  as a share of nginx's redirects", share('bulk', 'nginx'), { atLeast: 0.2 });
    show('Peak resident memory, MB', peakMemory(kurz.pid), { atMost: 700 });
  } finally {
    await yardsticks?.stop();
    await kurz.dispose();
  }
}
