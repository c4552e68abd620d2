import { Api } from '../api.js';
import type { Invocation } from '../invocation.js';
import { save } from '../save.js';

export async function exportFile({ options }: Invocation): Promise<void> {
  const [api, output] = [new Api(), options.output as string | undefined];
  const format =
    options.format ?? (options.json === true || /\.(jsonl?|ndjson)$/i.test(output ?? '') ? 'jsonl' : 'csv');
  await save(
    await (options.everything
      ? api.send('GET', '/internal/v1/export')
      : api.send('GET', '/exports/links', { query: { format } })),
    output,
  );
}
