import { releaseMemory } from './v8-tuning.js';

test("releasing a buffer's memory empties every view of it, and no other buffer", () => {
  const [whole, other] = [Buffer.alloc(100_000), Buffer.alloc(100_000)];
  releaseMemory(whole.subarray(10, 20));
  expect([whole.length, other.length]).toEqual([0, 100_000]);
});
