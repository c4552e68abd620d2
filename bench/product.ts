import { execFile } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { Client } from '../test/support/client.js';
import { ADMIN_KEY } from '../test/support/deployment.js';
import { KurzProcess, type Env } from '../test/support/kurz-process.js';
import { eventually } from '../test/support/wait.js';
import { median, millisecondsFor, processorSeconds, secondsFor } from './scorecard.js';
import { CONNECTIONS, ON_SERVER_CORE, visit, wrk, type Style } from './wrk.js';

export const PROGRAM = 'dist/cli/main.js';

/** The embedded profile on one core, with wrk as a trusted proxy. */
export async function preparePinned(env: Env = {}) {
  const settings = { KURZ_ADMIN_KEY: ADMIN_KEY, KURZ_TRUSTED_PROXIES: '127.0.0.1', ...env };
  const kurz = await KurzProcess.prepare(settings, ON_SERVER_CORE);
  return { kurz, key: ADMIN_KEY, api: new Client({ api: kurz.port, internal: kurz.internalPort }, ADMIN_KEY) };
}

export async function startPinned(env: Env = {}) {
  const server = await preparePinned(env);
  await server.kurz.start();
  return server;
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

/** The median of five tries, or of fewer if they are slow. */
export async function timeRequest(api: Client, path: string) {
  const [times, end] = [[] as number[], performance.now() + 500];
  while (times.length < 5 && performance.now() < end) times.push(await millisecondsFor(() => succeed(api.get(path))));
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

/** Merges and indexing would otherwise slow whoever is next. */
export function untilQuiet({ pid }: KurzProcess) {
  return until(async () => {
    const before = processorSeconds(pid);
    await sleep(1200);
    return processorSeconds(pid) - before < 0.1;
  }, 1_800_000);
}

/** A pass of redirects, all of which must be counted. `lag` is the seconds until they were. */
export async function visitCounted(
  { kurz, api }: Pinned,
  folder: string,
  pass: number,
  seconds: number,
  style?: Style,
) {
  const before = await countedClicks(api);
  const result = await visit(kurz.port, folder, pass, seconds, style);
  const lag = await secondsFor(() => until(async () => (await countedClicks(api)) - before >= result.requests));
  await untilQuiet(kurz);
  // wrk does not count the requests that were under way when it stopped.
  const surplus = (await countedClicks(api)) - before - result.requests;
  if (surplus > CONNECTIONS) throw new Error(`${surplus} more clicks were counted than made`);
  return { ...result, lag };
}

/** Single creations from 16 connections, or bulk calls from two. The rate is of links. */
export async function createLinks({ kurz, key }: Pick<Pinned, 'kurz' | 'key'>, seconds: number, inEachCall = 1) {
  const [args, connections] = [[key, String(inEachCall)], inEachCall === 1 ? 16 : 2];
  const result = await wrk({ port: kurz.port, script: 'create', args, connections, seconds });
  await untilQuiet(kurz);
  return { ...result, rate: result.rate * inEachCall };
}
