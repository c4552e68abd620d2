import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { Client } from '../test/support/client.js';
import { ADMIN_KEY } from '../test/support/deployment.js';
import { KurzProcess, type Env } from '../test/support/kurz-process.js';
import { eventually } from '../test/support/wait.js';
import { median, millisecondsFor } from './scorecard.js';
import { ON_SERVER_CORE } from './wrk.js';

export const PROGRAM = 'dist/cli/main.js';

/** The embedded profile on one core, with wrk as a trusted proxy. */
export async function startPinned(env: Env = {}) {
  const settings = { KURZ_ADMIN_KEY: ADMIN_KEY, KURZ_TRUSTED_PROXIES: '127.0.0.1', ...env };
  const kurz = await KurzProcess.prepare(settings, ON_SERVER_CORE);
  await kurz.start();
  return { kurz, key: ADMIN_KEY, api: new Client({ api: kurz.port, internal: kurz.internalPort }, ADMIN_KEY) };
}

export type Pinned = Awaited<ReturnType<typeof startPinned>>;

/** Runs `kurz` against a server. */
export function command({ port, dataDir, env }: KurzProcess, args: string[], wrapper: string[] = []) {
  const [program, ...rest] = [...wrapper, process.execPath, PROGRAM, ...args];
  const settings = { KURZ_URL: `http://127.0.0.1:${port}`, KURZ_API_KEY: ADMIN_KEY, KURZ_DATA_DIR: dataDir };
  return promisify(execFile)(program, rest, {
    env: { PATH: process.env.PATH, ...settings, ...env },
    maxBuffer: Infinity,
  });
}

export async function timeRequest(api: Client, path: string) {
  const times = [];
  for (let run = 0; run < 5; run++) times.push(await millisecondsFor(() => succeed(api.get(path))));
  return median(times);
}

export async function succeed(request: ReturnType<Client['get']>) {
  const answer = await request;
  if (answer.status >= 400) throw new Error(`A request answered ${answer.status}: ${answer.text}`);
  return answer;
}

/** People's and bots', on one link or on all. */
export async function countedClicks(api: Client, code?: string) {
  const { total_clicks, bot_clicks } = await api.report(code);
  return total_clicks + bot_clicks;
}

export function until(check: () => Promise<boolean>, patience = 300_000) {
  return eventually(async () => {
    if (!(await check())) throw new Error(`Still not so: ${check}`);
  }, patience);
}

export function untilIndexed(api: Client, code: string) {
  return until(async () => (await api.get(`/links?q=${code}`)).body.links.length > 0);
}
