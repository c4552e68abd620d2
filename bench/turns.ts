import { median } from './scorecard.js';

/** Lets the contestants take turns, so that the machine's moods hit them alike. The first round is a warm-up. */
export async function takeTurns<C extends Record<string, (pass: number) => Promise<{ rate: number }>>>(
  passes: number,
  contestants: C,
) {
  type Round = { [Name in keyof C]: Awaited<ReturnType<C[Name]>> };
  const rounds: Round[] = [];
  for (let pass = 0; pass <= passes; pass++) {
    const results: [string, { rate: number }][] = [];
    for (const [name, run] of Object.entries(contestants)) results.push([name, await run(pass)]);
    const rates = results.map(([name, { rate }]) => `${name} ${Math.round(rate)}/s`);
    console.log(`${pass === 0 ? 'warm-up' : `pass ${pass}`}: ${rates.join(', ')}`);
    if (pass > 0) rounds.push(Object.fromEntries(results) as Round);
  }
  const of = (figure: (round: Round) => number) => median(rounds.map(figure));
  return {
    rounds,
    of,
    rate: (name: keyof C) => of((round) => round[name].rate),
    share: (name: keyof C, yardstick: keyof C) => of((round) => round[name].rate / round[yardstick].rate),
  };
}
