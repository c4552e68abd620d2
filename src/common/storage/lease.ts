import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { SECOND, type Clock } from '../clock.js';
import { serially } from '../serially.js';
import type { RegisterStore } from './register-store.js';

interface Holding {
  holder: string;
  until: number;
}

/** Lets one worker at a time do a job, across all regions. */
export class Lease {
  private readonly holder = randomUUID();
  private readonly inTurn = serially();

  constructor(
    private readonly name: string,
    private readonly duration: number,
    private readonly registers: RegisterStore,
    private readonly clock: Clock,
  ) {}

  /** Gives false, and does not run the job, if another worker is running it. One that died holds the others up for the lease's duration. */
  run(job: () => Promise<void>): Promise<boolean> {
    return this.inTurn(() => this.hold(job));
  }

  async runWhenFree(job: () => Promise<void>, stopping: AbortSignal): Promise<void> {
    while (!(await this.run(job))) await sleep(SECOND, undefined, { signal: stopping });
  }

  private async hold(job: () => Promise<void>): Promise<boolean> {
    const { holder } = this;
    const now = this.clock.now();
    const taken = await this.change((held) =>
      held && held.until > now ? held : { holder, until: now + this.duration },
    );
    if (taken.holder !== holder) return false;
    const inTurn = serially();
    const keepUntil = (until: number): Promise<Holding> =>
      inTurn(() => this.change((held) => (held && held.holder !== holder ? held : { holder, until })));
    // A renewal that fails is made up for by the next.
    const renewals = setInterval(
      () => void keepUntil(this.clock.now() + this.duration).catch(() => undefined),
      this.duration / 4,
    );
    try {
      await job();
      return true;
    } finally {
      clearInterval(renewals);
      await keepUntil(0);
    }
  }

  private change(change: (held: Holding | undefined) => Holding): Promise<Holding> {
    return this.registers.update(`lease:${this.name}`, 'global', change);
  }
}
