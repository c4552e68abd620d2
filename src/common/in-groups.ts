import { giveWay, inSlices } from './give-way.js';

/**
 * Runs a task for each item, enough at once to share commits and round trips. A failure is thrown when the rest have been
 * tried, so that one bad item holds up no other.
 */
export async function inGroups<T, R>(items: readonly T[], task: (item: T) => Promise<R>, atOnce = 50): Promise<R[]> {
  const outcomes: PromiseSettledResult<R>[] = [];
  for (let start = 0; start < items.length; start += atOnce) {
    const begun: Promise<PromiseSettledResult<R>[]>[] = [];
    for await (const slice of inSlices(items.slice(start, start + atOnce)))
      begun.push(Promise.allSettled(slice.map(task)));
    for (const slice of begun) outcomes.push(...(await slice));
    await giveWay();
  }
  return outcomes.map((outcome) => {
    if (outcome.status === 'rejected') throw outcome.reason;
    return outcome.value;
  });
}
