// Data that would take hours to make through the API, and is written into a stopped server's folder instead.
import { copyFileSync, cpSync, existsSync, mkdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Database from 'better-sqlite3';
import { DATABASE } from '../src/common/storage/data-folder.js';
import { changeFolder } from '../test/support/chdb.js';
import { startPinned, untilIndexed } from './product.js';
import { destination } from './workload.js';

const LINKS = 100_000;
const DAYS = 80;
const DAY = 86_400_000;

/** A data folder under `store` with 100,000 links and what `fill` adds, unless an earlier run has left it there. */
async function stocked(store: string, name: string, fill: (dataDir: string) => void) {
  const [KURZ_DATA_DIR, codesFile] = [join(store, name), join(store, `${name}.codes`)];
  // Eighty days of clicks at once would keep the archiver busy throughout.
  const env = { KURZ_DATA_DIR, KURZ_ARCHIVE_RETENTION_DAYS: '0' };
  if (!existsSync(codesFile)) {
    console.log(`Stocking ${name}`);
    mkdirSync(store, { recursive: true });
    rmSync(KURZ_DATA_DIR, { recursive: true, force: true });
    const { kurz, api } = await startPinned(env);
    try {
      const codes = await api.createLinks(LINKS, destination, (index) => ({ tags: [`team-${index % 20}`] }));
      await untilIndexed(api, codes.at(-1)!);
      await kurz.stop();
      fill(KURZ_DATA_DIR);
      writeFileSync(codesFile, codes.join('\n'));
    } finally {
      await kurz.dispose();
    }
  }
  return { env, codes: readFileSync(codesFile, 'utf8').split('\n') };
}

/**
 * For a suite that adds to the data. The next copy replaces it. With `memory`, a folder on a tmpfs, the links are kept there,
 * since the system may at any time drop a file from its page cache.
 */
export function copyOf<E extends { KURZ_DATA_DIR: string }>(env: E, memory?: string): E {
  const [source, KURZ_DATA_DIR] = [env.KURZ_DATA_DIR, join(env.KURZ_DATA_DIR, '..', 'copy')];
  rmSync(KURZ_DATA_DIR, { recursive: true, force: true });
  cpSync(source, KURZ_DATA_DIR, {
    recursive: true,
    verbatimSymlinks: true,
    filter: (name) => !(memory && name.endsWith(DATABASE)),
  });
  if (memory) {
    copyFileSync(join(source, DATABASE), join(memory, DATABASE));
    symlinkSync(join(memory, DATABASE), join(KURZ_DATA_DIR, DATABASE));
  }
  return { ...env, KURZ_DATA_DIR };
}

export const COPIES = 99;

/** Each link has copies, with their own ids, under its code followed by 1 to 99. */
export function tenMillionLinks(store: string) {
  return stocked(store, 'ten-million-links', (dataDir) => {
    const database = new Database(join(dataDir, DATABASE));
    database.exec('PRAGMA journal_mode = DELETE; PRAGMA synchronous = OFF; PRAGMA cache_size = -2000000');
    const copy = database.prepare(`INSERT INTO links
      SELECT domain, code || $copy, version, created_at, $head || substr(id, 3), listed_for, destination_keys,
        json_set(document, '$.code', code || $copy, '$.id', $head || substr(id, 3))
      FROM links WHERE rowid <= ${LINKS}`);
    database.transaction(() => {
      for (let number = 1; number <= COPIES; number++)
        copy.run({ copy: String(number), head: (number + 16).toString(16) });
    })();
    database.close();
  });
}

/** A tenth of the clicks are the first link's. The others' follow Zipf's law, as do countries, clients and referrers. */
export function manyClicks(store: string, clicks: number) {
  const [perDay, start] = [clicks / DAYS, Date.now() - DAYS * DAY];
  const zipf = (name: string, count: number) =>
    `toUInt32(pow(${count + 1}, cityHash64(number, '${name}') / pow(2, 64)))`;
  const pick = (rank: string, values: string) => `splitByChar(',', '${values}')[${rank}]`;
  const insertDay = (day: number) => `INSERT INTO clicks
    (batch_id, batch_index, time, link_id, owner_id, visitor, is_bot, country, city, device, browser, os, referrer, variant, region)
    WITH (SELECT groupArray(clicks_id) FROM (SELECT clicks_id FROM link_index ORDER BY created_at, id)) AS ids,
      ${zipf('country', 200)} AS land, ${zipf('client', 8)} AS client
    SELECT reinterpretAsUUID(sipHash128(intDiv(number, 100))), number % 100,
      fromUnixTimestamp64Milli(toInt64(${start} + number * ${DAY / perDay})),
      ids[if(number % 10 = 0, 1, 1 + ${zipf('link', LINKS - 1)})], (SELECT any(owner_id) FROM link_index),
      cityHash64(intDiv(number, 1000), cityHash64(number) % 2000), client = 8,
      char(65 + intDiv(land, 26), 65 + land % 26), 'unknown',
      ${pick('client', 'mobile,mobile,desktop,desktop,desktop,desktop,tablet,unknown')},
      ${pick('client', 'Chrome,Safari,Chrome,Safari,Edge,Firefox,Chrome,unknown')},
      ${pick('client', 'Android,iOS,Windows,macOS,Windows,Linux,iOS,unknown')},
      if(cityHash64(number, 'direct') % 5 < 2, 'direct', concat('site', toString(${zipf('site', 2000)}), '.example')),
      'unknown', 'local'
    FROM numbers(${day * perDay}, ${perDay})`;
  return stocked(store, `${clicks}-clicks`, (dataDir) => {
    for (let day = 0; day < DAYS; day += 10) {
      const inserts = Array.from({ length: 10 }, (_, later) => insertDay(day + later));
      changeFolder(dataDir, `${inserts.join(';')}; SELECT 1`);
    }
  });
}
