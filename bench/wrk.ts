import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { promisify } from 'node:util';

export const ON_SERVER_CORE = ['taskset', '-c', '0'];

export interface Load {
  port: number;
  script: 'visit' | 'create';
  args: string[];
  connections: number;
  seconds: number;
}

const MILLISECONDS: Record<string, number> = { us: 0.001, ms: 1, s: 1000 };

function busySeconds() {
  const [user, nice, system, , , irq, softirq] = /^cpu0 (.*)/m
    .exec(readFileSync('/proc/stat', 'utf8'))![1]
    .split(' ')
    .map(Number);
  return (user + nice + system + irq + softirq) / 100;
}

/** Runs wrk on the other core. `busy` is the share of the server's core in use: well under 1, wrk was the limit. */
export async function wrk({ port, script, args, connections, seconds }: Load) {
  const options = [
    '-t1',
    `-c${connections}`,
    `-d${seconds}s`,
    '--latency',
    '--timeout=10s',
    '-s',
    `bench/${script}.lua`,
  ];
  const before = busySeconds();
  const { stdout } = await promisify(execFile)('taskset', [
    '-c',
    '1',
    'wrk',
    ...options,
    `http://127.0.0.1:${port}`,
    '--',
    ...args,
  ]);
  if ((args.includes('unknown') ? /Socket errors/ : /Non-2xx|Socket errors/).test(stdout))
    throw new Error(`Some requests failed:\n${stdout}`);
  const [, p99, unit] = /99%\s+([\d.]+)(\w+)/.exec(stdout)!;
  return {
    requests: Number(/(\d+) requests in/.exec(stdout)![1]),
    rate: Number(/Requests\/sec:\s+([\d.]+)/.exec(stdout)![1]),
    p99: Number(p99) * MILLISECONDS[unit],
    busy: Math.min(1, (busySeconds() - before) / seconds),
  };
}

export const CONNECTIONS = 64;

export type Style = 'plain' | 'closing' | 'unknown';

/** Sends the workload in `folder`. Each pass starts at another place in it. */
export function visit(port: number, folder: string, pass: number, seconds: number, style: Style = 'plain') {
  return wrk({ port, script: 'visit', args: [folder, String(pass), style], connections: CONNECTIONS, seconds });
}
