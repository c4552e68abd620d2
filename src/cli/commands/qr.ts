import { renderUnicodeCompact } from 'uqr';
import { Api } from '../api.js';
import type { Invocation } from '../invocation.js';
import { EXIT, Failure } from '../failure.js';
import { locate, type ShownLink } from '../links.js';
import { save } from '../save.js';

/** White on black whatever the terminal's own colours, since the blocks stand for the light squares. */
const lit = (line: string): string => `\x1b[97;40m${line}\x1b[0m`;

export async function qr({ arguments: [link = ''], options }: Invocation): Promise<void> {
  const [api, { path, query }, { size, color, background }] = [new Api(), locate(link, options), options];
  const output = options.output as string | undefined;
  if (output === undefined && process.stdout.isTTY) {
    if (options.format) throw new Failure(EXIT.usage, 'Name a file with --output, or pipe the image somewhere.');
    const { short_url } = await api.json<ShownLink>('GET', path, { query });
    return console.log(
      `${renderUnicodeCompact(short_url, { border: 2 }).split('\n').map(lit).join('\n')}\n${short_url}`,
    );
  }
  const format = options.format ?? /\.(\w+)$/.exec(output ?? '')?.[1]?.toLowerCase();
  await save(
    await api.send('GET', `${path}/qr`, { query: { ...query, format, size, color, background } }),
    output,
    0o666,
  );
}
