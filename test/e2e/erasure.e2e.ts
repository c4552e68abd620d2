import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { plantInArchive, queryArchive } from '../support/archive.js';
import { useDeployment } from '../support/deployment.js';
import { useService } from '../support/service.js';
import { dumpStores, placesWith } from '../support/store-dump.js';
import { eventually } from '../support/wait.js';

const [MINUTE, DAY] = [60_000, 86_400_000];
// Its deliveries stay in the queue.
const receiver = useService(() => ({ status: 500 }));
const kurz = useDeployment(
  { KURZ_TRUSTED_PROXIES: '127.0.0.1', KURZ_WEBHOOK_NETWORKS: '127.0.0.1', KURZ_ARCHIVE_RETENTION_DAYS: '400' },
  /erased from the archive yet/,
);
const nobody = () => kurz.admin.withKey(undefined);
const stateOf = async ({ headers }) => (await nobody().get(headers.location.replace('/api/v1', ''))).body.state;
const click = (code, mark, address = '203.0.113.1') =>
  kurz.visit(code, { referer: `https://${mark}.example/`, 'x-forwarded-for': address });
const archived = () =>
  Object.fromEntries(
    queryArchive(kurz, 'SELECT referrer, count() AS clicks FROM archive GROUP BY referrer').map(
      ({ referrer, clicks }) => [referrer.replace('.example', ''), clicks],
    ),
  );

/** A link whose destination, history, title, tag, report and clicks all carry the mark. */
async function markedLink(user, mark, clicks) {
  const { short_code, short_url } = await user.createLink({
    long_url: `https://example.com/${mark}/old`,
    tags: [mark],
  });
  await user.patch(`/links/${short_code}`, { long_url: `https://example.com/${mark}`, title: mark });
  await nobody().post('/reports', { short_url, reason: mark });
  for (let count = 0; count < clicks; count++) await click(short_code, mark, `203.0.113.${count}`);
  await kurz.reportWith(user, short_code, clicks);
  return short_code;
}

async function restartWorker() {
  await kurz.worker.stop();
  await kurz.worker.start();
}

async function archiveNow(expected) {
  await kurz.advanceClock(11 * MINUTE);
  await restartWorker();
  await eventually(() => expect(archived()).toMatchObject(expected));
}

async function finish(...requests) {
  await eventually(async () => {
    await kurz.advanceClock(10_000);
    for (const request of requests) expect(await stateOf(request)).toBe('done');
  }, 90_000);
}

let owner, kept;
beforeAll(async () => {
  owner = await kurz.admin.createUser();
  kept = await markedLink(owner, 'kept-mark', 2);
});

test('a link, its clicks and an account leave every store, and what else there is stays exact', async () => {
  const leaver = await kurz.admin.createUser({ email: 'leaver-mark@example.com', subject: 'subject-mark' });
  await leaver.request('PUT', '/me/password', { password: 'a long enough password' });
  await nobody().post('/session', { email: 'leaver-mark@example.com', password: 'a long enough password' });
  await leaver.post('/keys', { name: 'key-mark', scopes: ['account'] });
  await leaver.import('code,url,ip\nleaver-mark/..,https://example.com/staged-mark,unused-mark');
  await leaver.post('/domains', { domain: 'leaver-mark.example' });
  for (const user of [leaver, owner]) {
    const url = `${receiver.url}/${user === leaver ? 'leaver-mark' : ''}`;
    await user.post('/webhooks', { url, events: ['link.created', 'link.clicked', 'link.deleted'] });
  }
  const before = await owner.report();
  const [deleted, reset, left] = [
    await markedLink(owner, 'deleted-mark', 5),
    (await owner.createLink()).short_code,
    await markedLink(leaver, 'leaver-mark', 3),
  ];
  await click(reset, 'reset-mark');
  await kurz.reportWith(owner, undefined, 8);
  await archiveNow({ 'kept-mark': 2, 'deleted-mark': 5, 'reset-mark': 1, 'leaver-mark': 3 });

  const marks = ['deleted-mark', 'reset-mark', 'leaver-mark', 'subject-mark', 'key-mark'];
  const full = await dumpStores(kurz);
  expect(marks.filter((mark) => placesWith(full, mark).length === 0)).toEqual([]);
  expect(placesWith(full, 'unused-mark')).toEqual([]);
  expect(placesWith(full, 'staged-mark').filter((place) => !place.includes('sqlite'))).toEqual([]);
  const everywhere = [
    'archive',
    'clickhouse click_breakdowns',
    'clickhouse click_details',
    'clickhouse click_tail',
    'clickhouse clicks',
    'clickhouse link_index',
    ...(kurz.isCluster ? ['redis'] : []),
  ];
  expect(placesWith(full, 'deleted-mark')).toEqual(expect.arrayContaining(everywhere));

  const requests = [
    await owner.delete(`/links/${deleted}`),
    await owner.delete(`/links/${reset}/clicks`),
    await leaver.delete('/me'),
  ];
  expect(requests.map(({ status }) => status)).toEqual([204, 202, 202]);
  expect(requests[2].body).toMatchObject({ kind: 'account', state: 'running', finished_at: null });
  expect(await leaver.get('/me')).toBeProblem(401);
  expect((await owner.report(reset)).total_clicks).toBe(0);
  await finish(...requests);

  const after = await dumpStores(kurz);
  expect(
    [...marks, 'staged-mark'].flatMap((mark) => placesWith(after, mark).map((place) => `${mark} in ${place}`)),
  ).toEqual([]);
  // The audit log says that an admin created the id, and the list of erased ids keeps late clicks out.
  expect(placesWith(after, leaver.userId).filter((place) => !place.endsWith('-wal'))).toEqual(
    kurz.isCluster
      ? ['cassandra records', 'clickhouse erased_subjects']
      : ['clickhouse erased_subjects', 'file kurz.sqlite'],
  );
  expect(await owner.report()).toEqual(before);
  expect(archived()).toEqual({ 'kept-mark': 2 });
  expect([(await kurz.visit(left, {}, 'HEAD')).status, (await kurz.visit(deleted, {}, 'HEAD')).status]).toEqual([
    410, 410,
  ]);
  expect((await kurz.admin.get('/internal/v1/reports')).body.reports.map(({ short_code }) => short_code)).toEqual([
    kept,
  ]);
  await kurz.admin.createUser({ email: 'leaver-mark@example.com', subject: 'subject-mark' });

  await click(reset, 'anew');
  expect((await kurz.reportWith(owner, reset, 1)).referrer_distribution).toEqual({ 'anew.example': 1 });
});

test('an erasure is finished after kills at any point, and covers the clicks that were still queued', async () => {
  const user = await kurz.admin.createUser({ tier: 'unlimited', email: 'killed-mark@example.com' });
  const codes = await user.createLinks(250, (index) => `https://example.com/killed-mark/${index}`);
  const link = await markedLink(owner, 'killed-mark', 3);
  await archiveNow({ 'killed-mark': 3 });
  if (kurz.isCluster) await kurz.worker.stop();
  // In one process, clicks that follow another wait two seconds in the spool.
  await click(kept, 'kept-mark');
  await sleep(300);
  for (const code of [link, ...codes.slice(0, 20)]) await click(code, 'killed-mark');
  await sleep(300);
  const requests = [await owner.delete(`/links/${link}`), await kurz.admin.delete(`/internal/v1/users/${user.userId}`)];

  for (const lifetime of [0, 50, 200, 500, 900]) {
    await sleep(lifetime);
    await kurz.worker.stop('SIGKILL');
    // The leases of the dead worker run out.
    await kurz.advanceClock(4 * MINUTE);
    await kurz.worker.start();
  }
  await finish(...requests);
  // Once the click before them has arrived, the queue has been read.
  await kurz.reportWith(owner, kept, 3, 90_000);
  expect((await kurz.reportWith(owner, undefined, 4)).referrer_distribution).toEqual({
    'kept-mark.example': 3,
    'anew.example': 1,
  });
  expect(placesWith(await dumpStores(kurz), 'killed-mark')).toEqual([]);
});

test("a link that has changed hands leaves its former owner's reports too", async () => {
  const [giver, heir] = [await kurz.admin.createUser({ role: 'admin' }), await kurz.admin.createUser()];
  const code = await markedLink(giver, 'given-mark', 2);
  await giver.patch(`/links/${code}`, { owner_id: heir.userId });
  await finish(await heir.delete('/me'));
  expect(await giver.report()).toMatchObject({
    total_clicks: 0,
    unique_visitors: 0,
    last_click_at: null,
    series: [],
    referrer_distribution: {},
  });
});

test('a damaged archive file holds up only the erasures that need it, and those only in part', async () => {
  const [user, bystander] = [await kurz.admin.createUser(), await kurz.admin.createUser()];
  const code = await markedLink(user, 'damaged-mark', 1);
  await archiveNow({ 'damaged-mark': 1 });
  const [{ day }] = queryArchive(
    kurz,
    `SELECT toDate(time) AS day FROM archive WHERE referrer = 'damaged-mark.example'`,
  );
  const removeDamage = await plantInArchive(kurz, `date=${day}/damaged.parquet`, 'not Parquet');
  const stuck = await user.delete(`/links/${code}`);
  await finish(await bystander.delete('/me'));
  await kurz.reportWith(user, undefined, 0);
  expect(await stateOf(stuck)).toBe('running');
  await removeDamage();
  await finish(stuck);
  expect(Object.keys(archived())).not.toContain('damaged-mark');
});

const download = async (user) =>
  (await user.get('/me/export')).text
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));

test("a user downloads all their data, and nobody else's", async () => {
  const lines = await download(owner);
  expect(lines.map(({ type }) => type)).toEqual([
    'account',
    'key',
    'webhook',
    'link',
    'link',
    'revision',
    'revision',
    ...Array(4).fill('click'),
    'end',
  ]);
  const link = lines.find(({ short_code }) => short_code === kept);
  expect(link).toMatchObject({ long_url: 'https://example.com/kept-mark', total_clicks: 3, bot_clicks: 0 });
  expect(lines[7]).toEqual({
    ...{
      type: 'click',
      clicks_id: link.clicks_id,
      at: expect.stringMatching(/^[\d-]{10}T[\d:.]{12}Z$/),
      is_bot: false,
    },
    ...{ country: 'unknown', city: 'unknown', device: 'desktop', browser: 'Chrome', os: 'Windows' },
    ...{ referrer: 'kept-mark.example', variant: 'unknown', region: 'local' },
  });
  expect(JSON.stringify(lines)).not.toMatch(/hash|whsec/i);
});

test('clicks that have outlived the raw table are downloaded as sums, and erased from the archive', async () => {
  await archiveNow({ 'kept-mark': 3, anew: 1 });
  await kurz.advanceClock(100 * DAY);
  await restartWorker();
  const sums = (await download(owner)).filter(({ type }) => type.startsWith('click'));
  expect(
    sums.filter(({ type }) => type === 'click_summary').reduce((sum, { total_clicks }) => sum + total_clicks, 0),
  ).toBe(4);
  await finish(await owner.delete(`/links/${kept}`));
  expect(archived()).toEqual({ anew: 1 });
});

test('nobody erases what is not theirs, or the first admin', async () => {
  const { short_code } = await kurz.admin.createLink();
  expect(await owner.delete(`/links/${short_code}/clicks`)).toBeProblem(404);
  expect(await kurz.admin.delete('/me')).toBeProblem(403, 'first admin');
  expect(await nobody().get(`/erasures/${randomUUID()}`)).toBeProblem(404);
});
