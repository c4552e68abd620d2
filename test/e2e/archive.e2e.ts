import { AGENTS } from '../support/agents.js';
import { queryArchive } from '../support/archive.js';
import { useDeployment } from '../support/deployment.js';
import { eventually } from '../support/wait.js';

const [MINUTE, DAY] = [60_000, 86_400_000];
const kurz = useDeployment();
const midnight = Math.ceil(Date.now() / DAY) * DAY;
const date = (days) => new Date(midnight + days * DAY).toISOString().slice(0, 10);

/** Read as anyone would read it: by another engine, straight from the files. */
const archive = (select) => queryArchive(kurz, select);

const clicksByFile = () =>
  Object.fromEntries(
    archive(`SELECT extract(_path, 'date=.*') AS file, count() AS clicks FROM archive GROUP BY file`).map(
      ({ file, clicks }) => [file, clicks],
    ),
  );

/** A worker sweeps as it starts. */
async function sweepAfter(milliseconds) {
  await kurz.advanceClock(milliseconds);
  await kurz.worker.stop();
  await kurz.worker.start();
}

let code;

test('clicks are in Parquet files under their date within 15 minutes', async () => {
  code = (await kurz.admin.createLink()).short_code;
  await kurz.advanceClock(midnight - 5 * MINUTE - Date.now());
  await kurz.visit(code, { 'user-agent': AGENTS.chatPreview });
  await kurz.advanceClock(5 * MINUTE);
  await kurz.visit(code, { referer: 'https://news.example/' });
  await kurz.visit(code);
  await kurz.reportWith(kurz.admin, code, 3);

  // The rest of the 15 minutes is for the pause between sweeps, and the writing.
  await sweepAfter(11 * MINUTE);
  await eventually(() =>
    expect(clicksByFile()).toEqual({ [`date=${date(-1)}/2350.parquet`]: 1, [`date=${date(0)}/0000.parquet`]: 2 }),
  );
  const rows = archive('SELECT * FROM archive ORDER BY time');
  expect(new Set(rows.map(({ click_id }) => click_id)).size).toBe(3);
  expect(rows).toMatchObject([
    { is_bot: true, owner_id: (await kurz.admin.get('/me')).body.user_id },
    { is_bot: false, browser: 'Chrome', referrer: 'news.example', region: 'local' },
    { referrer: 'direct' },
  ]);
});

test('a click that arrives late is added to its file', async () => {
  await kurz.advanceClock(-10 * MINUTE);
  await kurz.visit(code);
  await kurz.reportWith(kurz.admin, code, 4);
  await sweepAfter(10 * MINUTE);
  await eventually(() => expect(Object.values(clicksByFile()).sort()).toEqual([1, 3]));
});

test('a day is removed after 90 days, and no sooner', async () => {
  await sweepAfter(90 * DAY);
  await eventually(() => expect(clicksByFile()).toEqual({ [`date=${date(0)}/0000.parquet`]: 3 }));
});
