import { queryFolder, secondsForQuery } from '../test/support/chdb.js';
import { startPinned, timeRequest, untilQuiet, type Pinned } from './product.js';
import { compare, peakMemory, show } from './scorecard.js';
import { manyClicks } from './stock.js';

const SIZES = [10_000_000, 100_000_000];
const daysAgo = (days: number) => new Date(Date.now() - days * 86_400_000).toISOString();

const REPORTS: Record<string, (codes: string[]) => string> = {
  'the hot link': ([hot]) => `/links/${hot}/analytics`,
  'the hot link, 30 days in Kathmandu': ([hot]) =>
    `/links/${hot}/analytics?from=${daysAgo(30)}&timezone=Asia/Kathmandu`,
  'the hot link by the hour': ([hot]) => `/links/${hot}/analytics?granularity=hour`,
  'the hot link by device': ([hot]) => `/links/${hot}/analytics?group_by=device`,
  'the hot link in one country': ([hot]) => `/links/${hot}/analytics?country=AC`,
  "the hot link's latest clicks": ([hot]) => `/links/${hot}/clicks`,
  'a quiet link': (codes) => `/links/${codes.at(-1)}/analytics`,
  'all links': () => '/analytics',
  'all links, 30 days': () => `/analytics?from=${daysAgo(30)}`,
  'all links by device': () => '/analytics?group_by=device',
  'all links in one country': () => '/analytics?country=AC',
  'the 5,000 links with one tag': () => '/analytics?tag=team-7',
  "all links' latest clicks": () => '/clicks',
  'top links': () => '/analytics/top',
  'top links, 30 days': () => `/analytics/top?from=${daysAgo(30)}`,
  'top tags': () => '/analytics/top?by=tag',
};

/** The hot link's days and distributions, in one pass over its raw rows. Its report has unique visitors besides. */
const RAW_SCAN = `SELECT toDate(time) AS day, country, city, device, browser, os, referrer, variant, count()
  FROM clicks WHERE NOT is_bot AND link_id = (SELECT clicks_id FROM link_index ORDER BY created_at, id LIMIT 1)
  GROUP BY GROUPING SETS (day, country, city, device, browser, os, referrer, variant) SETTINGS max_threads = 1`;
const BYTES = `SELECT table, sum(bytes_on_disk) AS bytes FROM system.parts WHERE active AND database = 'kurz' AND table LIKE 'click%'
  GROUP BY table ORDER BY bytes DESC`;

/** Every kind of report with ten and a hundred million clicks stored, a tenth of them on one link. */
export async function benchReports(_passes: number, _seconds: number, store: string) {
  const servers: (Pinned & { codes: string[] })[] = [];
  let hot = 0;
  try {
    for (const clicks of SIZES) {
      const { env, codes } = await manyClicks(store, clicks);
      servers.push({ ...(await startPinned(env)), codes });
      await untilQuiet(servers.at(-1)!.kurz);
    }
    console.log('In ms with 10 and 100 million clicks, and their ratio:');
    for (const [name, path] of Object.entries(REPORTS)) {
      const [, large] = await compare(name, servers, ({ api, codes }) => timeRequest(api, path(codes)), { atMost: 2 });
      hot ||= large;
    }
    show('Peak resident memory, MB', peakMemory(servers[1].kurz.pid));
  } finally {
    for (const { kurz } of servers) await kurz.stop().then(() => kurz.dispose());
  }
  const folder = servers[1].kurz.env.KURZ_DATA_DIR!;
  show(
    "A scan of the hot link's raw rows, as a multiple of its report",
    (secondsForQuery(folder, RAW_SCAN) * 1000) / hot,
    { atLeast: 10 },
  );
  const tables: { table: string; bytes: number }[] = queryFolder(folder, BYTES);
  show('Bytes stored for a click', tables.reduce((sum, { bytes }) => sum + bytes, 0) / SIZES[1]);
  for (const { table, bytes } of tables.slice(0, 6)) show(`  ${table}`, bytes / SIZES[1]);
}
