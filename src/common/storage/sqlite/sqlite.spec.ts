import { mkdtempSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { Sqlite } from './sqlite.js';

test('with reads in every turn, a write shows as soon as it is answered, and the log stays short', async () => {
  const folder = mkdtempSync(join(tmpdir(), 'kurz-'));
  const sqlite = new Sqlite(folder, [{ name: 'test', steps: [['CREATE TABLE pages (bytes BLOB)']] }]);
  const count = () => sqlite.document('SELECT count() FROM pages');
  let isWriting = true;
  const reading = (async () => {
    while (isWriting) await count().then(() => nextTurn());
  })();
  try {
    for (let megabytes = 1; megabytes <= 50; megabytes++) {
      await sqlite.write('INSERT INTO pages VALUES (zeroblob(1000000))');
      expect(await count()).toBe(megabytes);
    }
    expect(statSync(join(folder, 'kurz.sqlite-wal')).size).toBeLessThan(25e6);
  } finally {
    isWriting = false;
    await reading;
    await sqlite.close();
    rmSync(folder, { recursive: true });
  }
});
