import { setImmediate as nextTurn } from 'node:timers/promises';

/** In milliseconds: how long work that can wait may hold the event loop, and how long it waits for its next slice at most. */
const [SLICE, LONGEST_WAIT] = [1, 40];
const ITEMS_BETWEEN_LOOKS = 10;

let resumedAt = 0;
let waiting: Promise<void> | undefined;

/** Lets waiting requests in, if long work has had its slice. Yielding more often would only cost time. */
export async function giveWay(): Promise<void> {
  // A tick comes after all promises that can settle now, whose time counts too.
  await new Promise((resolve) => process.nextTick(resolve));
  if (performance.now() - resumedAt >= SLICE) await (waiting ??= untilCaughtUp());
}

/** A short turn shows that no requests are queueing. */
async function untilCaughtUp(): Promise<void> {
  const deadline = performance.now() + LONGEST_WAIT;
  let turnBegan: number;
  do {
    turnBegan = performance.now();
    await nextTurn();
    resumedAt = performance.now();
  } while (resumedAt - turnBegan > SLICE / 4 && resumedAt < deadline);
  waiting = undefined;
}

/** The items a few at a time, giving way in between. */
export async function* inSlices<T>(items: readonly T[]): AsyncGenerator<T[]> {
  for (let start = 0; start < items.length; start += ITEMS_BETWEEN_LOOKS) {
    if (start > 0) await giveWay();
    yield items.slice(start, start + ITEMS_BETWEEN_LOOKS);
  }
}

/** `map` for more items than one slice has time for. */
export async function mapInSlices<T, R>(items: readonly T[], change: (item: T, index: number) => R): Promise<R[]> {
  const results: R[] = [];
  for await (const slice of inSlices(items)) for (const item of slice) results.push(change(item, results.length));
  return results;
}
