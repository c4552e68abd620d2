import { createInterface } from 'node:readline';
import { Api, exitCodeFor } from '../api.js';
import type { Invocation } from '../invocation.js';
import { EXIT, Failure } from '../failure.js';
import { type ShownLink } from '../links.js';
import { fieldsOf } from '../options.js';
import { printJson, warn } from '../output.js';

const AT_ONCE = 1000;

interface Result {
  status: number;
  link?: ShownLink;
  problem?: { detail: string };
}

/** Prints a line for each address, an empty one where it was refused, so that input and output can be pasted side by side. */
export async function shorten({ arguments: given, options }: Invocation): Promise<void> {
  if (given.length === 0 && process.stdin.isTTY) throw new Failure(EXIT.usage, 'Give an address, or pipe some in.');
  const { alias, domain, unlisted, reuse, tag, json } = options;
  const [api, shared] = [new Api(), { custom_alias: alias, domain, unlisted, reuse, tags: tag, ...fieldsOf(options) }];
  const isAddress = (line: string): boolean => line !== '' || given.length > 0;
  const send = async (lines: string[]): Promise<void> => {
    const links = lines.filter(isAddress).map((long_url) => ({ ...shared, long_url }));
    const { results } =
      links.length > 0
        ? await api.json<{ results: Result[] }>('POST', '/links/bulk', { body: { links } })
        : { results: [] };
    for (const line of lines) {
      const { status = 0, link, problem } = (isAddress(line) && results.shift()) || {};
      if (json && status) printJson(link ?? problem);
      else if (!json && (link ?? given.length !== 1)) console.log(link?.short_url ?? '');
      if (!problem) continue;
      warn(`${line.slice(0, 100)}: ${problem.detail}`);
      process.exitCode = exitCodeFor(status);
    }
  };

  const waiting: string[] = [];
  for await (const line of given.length > 0 ? given : createInterface({ input: process.stdin, crlfDelay: Infinity })) {
    if (waiting.push(line.trim()) === AT_ONCE) await send(waiting.splice(0));
  }
  await send(waiting);
}
