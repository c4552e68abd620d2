import { readFileSync } from 'node:fs';

export function peakMemory(pid: number) {
  return Number(/VmHWM:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))![1]) * 1024e-6;
}

export function median(values: number[]) {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

const format = (value: number) => value.toLocaleString('en', { maximumSignificantDigits: 3 });

/** Prints figures as they come, and fails the run if one misses its bound. */
export function show(name: string, value: number, bound: { atLeast?: number; atMost?: number } = {}) {
  const { atLeast = -Infinity, atMost = Infinity } = bound;
  const met = value >= atLeast && value <= atMost;
  const goal = Object.entries(bound).map(([kind, limit]) => `${kind === 'atLeast' ? 'at least' : 'at most'} ${limit}`);
  console.log(
    `${name.padEnd(62)}${format(value).padStart(10)}  ${goal.length > 0 ? `${met ? 'ok' : 'MISSED'}: ${goal}` : ''}`,
  );
  if (!met) process.exitCode = 1;
}

export async function millisecondsFor(task: () => unknown) {
  const started = performance.now();
  await task();
  return performance.now() - started;
}
