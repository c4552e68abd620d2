import { Api } from '../api.js';
import type { Invocation } from '../invocation.js';
import { EXIT, Failure } from '../failure.js';
import { locate, type ShownLink } from '../links.js';
import { fieldsOf } from '../options.js';
import { printJson, printRows, warn } from '../output.js';

/** What the other lines say already. */
const LEFT_OUT = ['short_code', 'custom_alias', 'is_custom', 'is_disabled', 'domain', 'owner_id'];

export async function show({ arguments: [link = ''], options }: Invocation): Promise<void> {
  const { path, query } = locate(link, options);
  print(await new Api().json('GET', path, { query }), options);
}

export async function edit({ arguments: [link = ''], options }: Invocation): Promise<void> {
  const [{ path, query }, { url, tag, untag, disable, enable }] = [locate(link, options), options];
  if (disable && enable) throw new Failure(EXIT.usage, 'Give --disable or --enable, not both.');
  const body = {
    long_url: url,
    add_tags: tag,
    remove_tags: untag,
    is_disabled: enable ? false : disable,
    ...fieldsOf(options),
  };
  if (JSON.stringify(body) === '{}') throw new Failure(EXIT.usage, 'Say what to change. See kurz edit --help.');
  print(await new Api().json('PATCH', path, { query, body }), options);
}

export async function remove({ arguments: links, options }: Invocation): Promise<void> {
  const api = new Api();
  for (const link of links) {
    const { path, query } = locate(link, options);
    try {
      (await api.send('DELETE', path, { query })).resume();
      if (options.json) printJson({ deleted: link });
    } catch (error) {
      if (!(error instanceof Failure) || error.exitCode !== EXIT.notFound) throw error;
      warn(`${link}: ${error.message}`);
      process.exitCode = error.exitCode;
    }
  }
}

function print(link: ShownLink, { json }: Invocation['options']): void {
  if (json) return printJson(link);
  const rows = Object.entries(link).map(([name, value]) => [
    name,
    typeof value === 'string' ? value : JSON.stringify(value),
  ]);
  printRows(
    rows.filter(([name = '', value = '']) => !LEFT_OUT.includes(name) && !['null', 'false', '[]'].includes(value)),
  );
}
