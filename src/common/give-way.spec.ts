import { mapInSlices } from './give-way.js';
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
