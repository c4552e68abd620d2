import { median, millisecondsFor, showPair } from './scorecard.js';

/** Each goes on from where the one before has left off. */
export type Steps<State> = Record<string, (state: State) => Promise<unknown>>;

/** Goes through the steps three times, on a small and a large server in turn, and shows both medians and their ratio. */
export async function timeSteps<Size, State>(
  title: string,
  sizes: Size[],
  steps: Steps<State>,
  begin: (size: Size) => Promise<State>,
) {
  const times = Object.fromEntries(Object.keys(steps).map((name) => [name, sizes.map((): number[] => [])]));
  for (let turn = 0; turn < 3; turn++) {
    for (const [at, size] of sizes.entries()) {
      const state = await begin(size);
      for (const [name, step] of Object.entries(steps)) times[name][at].push(await millisecondsFor(() => step(state)));
    }
  }
  console.log(`${title}, in ms at both sizes, and their ratio:`);
  for (const [name, each] of Object.entries(times)) showPair(name, each.map(median));
}
