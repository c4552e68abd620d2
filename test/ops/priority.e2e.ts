import { execFileSync } from 'node:child_process';
import { getPriority } from 'node:os';
import { useDeployment } from '../support/deployment.js';

const kurz = useDeployment();

test("after a report, the event loop's thread is the only one that has kept its priority", async () => {
  await kurz.admin.report();
  const { pid } = kurz.api;
  const threads = execFileSync('ps', ['-L', '-o', 'tid=,ni=', '-p', String(pid)], { encoding: 'utf8' })
    .trim()
    .split('\n');
  const kept = threads.map((line) => line.trim().split(/ +/).map(Number)).filter(([, nice]) => nice <= getPriority());
  expect([threads.length > 10, kept]).toEqual([true, [[pid, getPriority()]]]);
});
