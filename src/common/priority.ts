import { readdirSync } from 'node:fs';
import { constants, getPriority, setPriority } from 'node:os';

/** A fifth of the weight: where redirects alone could fill a core, that still leaves ingestion the share it needs. */
const STEPS_DOWN = 7;

/**
 * Lowers every thread but the event loop's, so that on a crowded core a report or a merge does not take half of it from
 * redirects. Threads that they start inherit it. Only Linux gives each thread a priority of its own.
 */
export function putEventLoopFirst(): void {
  if (process.platform !== 'linux') return;
  const lowered = Math.min(getPriority() + STEPS_DOWN, constants.priority.PRIORITY_LOW);
  for (const thread of readdirSync('/proc/self/task').map(Number)) {
    try {
      if (thread !== process.pid) setPriority(thread, lowered);
    } catch {
      // It has ended meanwhile, or is lower already.
    }
  }
}
