import { cpus } from 'node:os';
import { below } from './workload.js';

const [LINES, WORDS, HOPS] = [65_536, 16, 2_000_000];

/** Within 4 MB, which fits the processor's last cache unless other machines on the host are crowding it. */
function nanosecondsForARandomRead() {
  const next = Int32Array.from({ length: LINES * WORDS }, (_, at) => at);
  // Sattolo's shuffle, which leaves one cycle through all lines.
  for (let line = LINES - 1; line > 0; line--) {
    const [here, there] = [line * WORDS, below(line) * WORDS];
    [next[here], next[there]] = [next[there], next[here]];
  }
  const started = performance.now();
  let at = 0;
  for (let hop = 0; hop < HOPS; hop++) at = next[at];
  return at < 0 ? NaN : ((performance.now() - started) * 1e6) / HOPS;
}

export function describeMachine() {
  return `${cpus()[0].model}, Node ${process.version}, ${nanosecondsForARandomRead().toFixed(0)} ns for a random read in 4 MB`;
}
