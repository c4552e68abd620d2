import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { freePorts, send } from '../test/support/http.js';
import { eventually } from '../test/support/wait.js';
import { destination } from './workload.js';
import { ON_SERVER_CORE, visit, type Style } from './wrk.js';

/** nginx doing nothing but look up a map, answer and write a buffered access log. */
function nginxCommand(folder: string, codes: string[], port: number) {
  // A map ignores letter case, so it refuses two codes that differ in nothing else.
  const entries = new Map(codes.map((code, index) => [code.toLowerCase(), `/${code} "${destination(index)}";`]));
  const temporary = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'].map((name) => `${name}_temp_path ${folder};`);
  writeFileSync(
    join(folder, 'nginx.conf'),
    `daemon off; master_process off; pid nginx.pid; events { worker_connections 1024; }
    http {
      ${temporary.join(' ')}
      access_log access.log combined buffer=64k; keepalive_requests 100000000;
      map_hash_max_size ${codes.length * 4}; map_hash_bucket_size 256;
      map $uri $destination { ${[...entries.values()].join('\n')} }
      server { listen 127.0.0.1:${port}; if ($destination = "") { return 404; } return 302 $destination; }
    }`,
  );
  return ['nginx', '-p', folder, '-c', 'nginx.conf', '-e', 'stderr'];
}

function bareCommand(folder: string, codes: string[], port: number) {
  const pairs = join(folder, 'pairs.json');
  writeFileSync(pairs, JSON.stringify(codes.map((code, index) => [`/${code}`, destination(index)])));
  return [process.execPath, 'bench/bare-http.js', String(port), pairs];
}

/** Servers for the same links on the same core, which get the workload in `folder`. */
export async function startYardsticks(folder: string, codes: string[]) {
  const [nginxPort, barePort] = await freePorts(2);
  const children = [nginxCommand(folder, codes, nginxPort), bareCommand(folder, codes, barePort)].map((command) =>
    spawn(ON_SERVER_CORE[0], [...ON_SERVER_CORE.slice(1), ...command], { stdio: 'inherit' }),
  );
  const exited = Promise.all(children.map((child) => once(child, 'exit')));
  for (const port of [nginxPort, barePort]) await eventually(() => send(port, `/${codes[0]}`));
  return {
    /** Empties the log, or the kernel would be writing it out during the next contestant's turn. */
    nginx: (pass: number, seconds: number, style?: Style) =>
      visit(nginxPort, folder, pass, seconds, style).finally(() => truncateSync(join(folder, 'access.log'))),
    bare: (pass: number, seconds: number, style?: Style) => visit(barePort, folder, pass, seconds, style),
    stop: () => (children.forEach((child) => child.kill()), exited),
  };
}

export type Yardsticks = Awaited<ReturnType<typeof startYardsticks>>;
