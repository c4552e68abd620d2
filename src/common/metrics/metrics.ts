import { Counter, Gauge, Histogram, Registry } from 'prom-client';
import type { Breaker } from '../storage/breaker.js';

/** One value, or one for each combination of labels. */
type Reading = number | (readonly [labels: Record<string, string | number>, value: number])[];

interface Description {
  readonly name: string;
  readonly help: string;
  /** Their values come from short, fixed lists. None may hold a code, or anything else that a caller chooses. */
  readonly labelNames?: readonly string[];
}

/** What the process tells Prometheus. Busy code keeps plain numbers of its own, which are read only for a scrape. */
export class Metrics {
  readonly registry = new Registry();
  private readonly breakers = new Map<string, Breaker>();

  constructor() {
    const each = (read: (breaker: Breaker) => number) => (): Reading =>
      [...this.breakers].map(([name, breaker]) => [{ breaker: name }, read(breaker)]);
    const labelNames = ['breaker'];
    this.gauge(
      { name: 'kurz_breaker_open', help: 'Whether calls to a server are being refused.', labelNames },
      each((breaker) => Number(breaker.isOpen())),
    );
    this.counter(
      { name: 'kurz_breaker_failures_total', help: 'Calls that failed or were refused.', labelNames },
      each((breaker) => breaker.failures()),
    );
  }

  /** `read` gives the totals since the start. */
  counter(description: Description, read: () => Reading): void {
    const counter: Counter = new Counter({
      ...description,
      registers: [this.registry],
      collect: () => {
        counter.reset();
        for (const [labels, value] of seriesOf(read())) counter.inc(labels, value);
      },
    });
  }

  gauge(description: Description, read: () => Reading | Promise<Reading>): void {
    const gauge: Gauge = new Gauge({
      ...description,
      registers: [this.registry],
      collect: async () => {
        for (const [labels, value] of seriesOf(await read())) gauge.set(labels, value);
      },
    });
  }

  /** Gives a plain number for each value of one label. All are shown from the start, so that a first rise is seen. */
  tally<Value extends string>(
    description: Description,
    label: string,
    values: readonly Value[],
  ): Record<Value, number> {
    const counts = Object.fromEntries(values.map((value) => [value, 0])) as Record<Value, number>;
    this.counter({ ...description, labelNames: [label] }, () =>
      values.map((value) => [{ [label]: value }, counts[value]]),
    );
    return counts;
  }

  histogram(description: Description, buckets: number[]): Histogram {
    return new Histogram({ ...description, buckets, registers: [this.registry] });
  }

  watchBreaker(name: string, breaker: Breaker): void {
    this.breakers.set(name, breaker);
  }
}

function seriesOf(reading: Reading): Exclude<Reading, number> {
  return typeof reading === 'number' ? [[{}, reading]] : reading;
}
