import { setImmediate as nextTurn } from 'node:timers/promises';

/** In milliseconds: how long work that can wait may keep the event loop from redirects. */
const SLICE = 1;
const ITEMS_BETWEEN_LOOKS = 25;

let resumedAt = 0;

/** Lets waiting requests in, if long work has had its slice. Yielding more often would only cost time. */
export async function giveWay(): Promise<void> {
  // A tick comes after all promises that can settle now, whose time counts too.
  await new Promise((resolve) => process.nextTick(resolve));
  if (performance.now() - resumedAt < SLICE) return;
  await nextTurn();
  resumedAt = performance.now();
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
