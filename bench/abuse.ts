import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { send } from '../test/support/http.js';
import { countedClicks, createLinks, preparePinned, until } from './product.js';
import { peakMemory, secondsFor, show } from './scorecard.js';
import { takeTurns } from './turns.js';
import { destination, writeWorkload } from './workload.js';
import { visit } from './wrk.js';

const LINKS = 100_000;
const ENTRIES = 1_000_000;

/** Two embedded processes take turns on one core: one with a feed of a million entries, and one with none. */
export async function benchAbuse(passes: number, seconds: number) {
  const servers = [await preparePinned(), await preparePinned()];
  const [{ kurz: plain, api: plainApi }, { kurz: listed, api, key }] = servers;
  try {
    const feed = join(listed.folder, 'feed.txt');
    const entry = (index: number) =>
      index % 2 ? `bad${index}.example` : `https://files${index % 999}.example/u/${index}/invoice.html?id=9`;
    writeFileSync(feed, Array.from({ length: ENTRIES }, (_, index) => entry(index)).join('\n'));
    show('First start with no feed, s', await secondsFor(() => plain.start()));
    show('First start with a million entries, s', await secondsFor(() => listed.start({ KURZ_BLOCKLISTS: feed })));
    const feedState = async () => (await api.get('/internal/v1/blocklist/feeds')).body.feeds[0];
    const isSearched = async () =>
      feedState().then((state) => Date.parse(state.checked_at) - Date.parse(state.loaded_at) > 2000);
    show('  then until the links to all of them have been looked for, s', await secondsFor(() => until(isSearched)));
    if ((await api.post('/links', { long_url: entry(ENTRIES - 2) })).status !== 422)
      throw new Error('The feed is not in force');

    await plainApi.createLinks(LINKS, destination);
    const codes = await api.createLinks(LINKS, destination);
    const brief = Math.ceil(seconds / 4);
    const { share } = await takeTurns(2 * passes, {
      plain: () => createLinks(servers[0], brief),
      listed: () => createLinks(servers[1], brief),
    });
    show('Creations with the feed, as a share of those without', share('listed', 'plain'), { atLeast: 0.9 });
    await plain.stop();

    writeWorkload(listed.folder, codes);
    let clicks = 0;
    for (let pass = 0; pass < 2; pass++) clicks += (await visit(listed.port, listed.folder, pass, seconds)).requests;
    const counted = (code?: string) => countedClicks(api, code);
    await until(async () => (await counted()) >= clicks);
    console.log(`With ${clicks.toLocaleString('en')} clicks stored, in s:`);

    const onOneHost = codes.filter((_, index) => index % 977 === 5);
    const isDown = async (code: string) => (await send(listed.port, `/${code}`, { method: 'HEAD' })).status === 410;
    const takeDown = async () => {
      await api.post('/internal/v1/blocklist', { entry: 'shop5.example' });
      await until(async () => (await Promise.all(onOneHost.map(isDown))).every(Boolean));
    };
    show(`  a new entry takes down its ${onOneHost.length} links`, await secondsFor(takeDown), { atMost: 5 });

    for (const [name, code] of [
      ['a quiet link', codes[1000]],
      ['the busiest link', codes[0]],
    ]) {
      const left = (await counted()) - (await counted(code));
      const erase = () => api.delete(`/links/${code}`).then(() => until(async () => (await counted()) === left));
      show(`  ${name} leaves its owner's report when deleted`, await secondsFor(erase));
    }

    let lines = 0;
    const download = await secondsFor(async () => {
      const { body } = await fetch(`http://127.0.0.1:${listed.port}/api/v1/me/export`, {
        headers: { authorization: `Bearer ${key}` },
      });
      for await (const chunk of body!) for (let at = -1; (at = chunk.indexOf(10, at + 1)) !== -1;) lines++;
    });
    if (lines < (await counted()) + LINKS) throw new Error('The download is not whole');
    show("A download of all one's data, lines a second", lines / download);
    show('Peak resident memory, MB', peakMemory(listed.pid));
  } finally {
    await Promise.all([plain.dispose(), listed.dispose()]);
  }
}
