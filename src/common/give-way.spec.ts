import { giveWay, mapInSlices } from './give-way.js';
import { inGroups } from './in-groups.js';

const items = Array.from({ length: 200 }, (_, index) => index);

let now = 0;

test.each([
  ['a map', (work) => mapInSlices(items, work)],
  ['one large group', (work) => inGroups(items, (item) => Promise.resolve(item).then(work), 1000)],
])('%s of slow items keeps their order, and lets other work in between', async (_, run) => {
  let turn = 0;
  const clock = jest.spyOn(performance, 'now').mockImplementation(() => now);
  let next = setImmediate(function count() {
    turn++;
    next = setImmediate(count);
  });
  const results = await run((item) => ((now += 1), { item, turn }));
  clearImmediate(next);
  clock.mockRestore();
  expect(results.map(({ item }) => item)).toEqual(items);
  expect(new Set(results.map(({ turn }) => turn)).size).toBeGreaterThanOrEqual(7);
});

test('long work waits while the turns are busy, but not for ever', async () => {
  let [busyTurns, next] = [0, undefined];
  const clock = jest.spyOn(performance, 'now').mockImplementation(() => now);
  const turnsWaited = async (busyFor) => {
    [busyTurns, now] = [0, now + 5];
    next = setImmediate(function serve() {
      now += 2;
      if (++busyTurns < busyFor) next = setImmediate(serve);
    });
    await giveWay();
    clearImmediate(next);
    return busyTurns;
  };
  const waits = [await turnsWaited(3), await turnsWaited(Infinity)];
  clock.mockRestore();
  expect(waits).toEqual([3, 20]);
});
