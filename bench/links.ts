import { randomUUID } from 'node:crypto';

import { benchDashboard } from './dashboard.js';
import { startPinned, timeRequest, untilIndexed, visitCounted } from './product.js';
import { compare, peakMemory, secondsFor, show } from './scorecard.js';
import { takeTurns } from './turns.js';
import { described, destination, targeting, writeWorkload } from './workload.js';

const VISITED = 10_000;

/** Links with rules against plain ones, and finding links among 100,000 against a million. */
export async function benchLinks(passes: number, seconds: number) {
  await benchTargeting(passes, seconds);
  await benchFinding();
}

async function benchTargeting(passes: number, seconds: number) {
  const server = await startPinned();
  const { kurz, api } = server;
  try {
    const kinds = [await api.createLinks(VISITED, destination), await api.createLinks(VISITED, destination, targeting)];
    const folders = kinds.map((codes) => writeWorkload(`${kurz.folder}/${randomUUID()}`, codes));
    const { rate, share } = await takeTurns(passes, {
      plain: (pass) => visitCounted(server, folders[0], pass, seconds),
      ruled: (pass) => visitCounted(server, folders[1], pass, seconds),
    });
    show('Plain links, redirects a second', rate('plain'));
    show('Five rules and two variants, as a share of that', share('ruled', 'plain'), { atLeast: 0.8 });
  } finally {
    await kurz.dispose();
  }
}

/** Both sizes run side by side and are asked in turn, so that the machine's moods hit them alike. */
async function benchFinding() {
  const sizes = [];
  try {
    for (const count of [100_000, 1_000_000]) {
      const size = await startPinned();
      sizes.push(size);
      const codes = await size.api.createLinks(count, destination, described(count));
      const lag = await secondsFor(() => untilIndexed(size.api, codes.at(-1)!));
      show(`Seconds until the last of ${count.toLocaleString('en')} links is found`, lag, { atMost: 5 });
      await visitCounted(size, writeWorkload(size.kurz.folder, codes), 0, 10);
      Object.assign(size, { oldCode: codes[4321] });
    }

    const required = {
      'the plain list': () => '',
      'search for a common word': () => 'q=report',
      'search for an old code': ({ oldCode }) => `q=${oldCode}`,
      'search for part of one address': () => 'q=catalogue/54321/',
      'search for two common words': () => 'q=recipe+newsletter',
      'search for what no link has': () => 'q=zebras',
      'search for what one link in 5,000 has': () => 'q=recipe+shop123.',
      'a common tag': () => 'tag=team-7',
      'a tag that 20 links have': () => 'tag=rare',
    };
    const others = {
      'a status that no link has': () => 'status=expired',
      'search for two characters that no link has': () => 'q=z!',
      'sorted by clicks': () => 'sort=clicks',
      'with 14 days of clicks each': () => 'recent_days=14',
    };
    console.log('A page of 50 with click totals, in ms among 100,000 and a million links, and their ratio:');
    for (const [name, query] of Object.entries({ ...required, ...others })) {
      const time = (size) => timeRequest(size.api, encodeURI(`/links?${query(size)}`));
      await compare(name, sizes, time, name in required ? { atMost: 2 } : {});
    }
    await benchDashboard(sizes);
    show('Peak resident memory with a million links, MB', peakMemory(sizes[1].kurz.pid));
  } finally {
    for (const { kurz } of sizes) await kurz.dispose();
  }
}
