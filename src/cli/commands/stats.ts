import { DateTime } from 'luxon';
import { Api } from '../api.js';
import type { Invocation } from '../invocation.js';
import { EXIT, Failure } from '../failure.js';
import { locate } from '../links.js';
import { wholeNumber } from '../options.js';
import { plain, printJson, styled } from '../output.js';

const [HEIGHT, MAX_WIDTH, LISTED] = [6, 60, 5];
const BLOCKS = ' ▁▂▃▄▅▆▇█';
const RANKED = ['referrer', 'country', 'device', 'browser', 'variant'] as const;

type Report = Record<'total_clicks' | 'bot_clicks' | 'unique_visitors', number> &
  Record<`${(typeof RANKED)[number]}_distribution`, Record<string, number>> & {
    daily_clicks: { date: string; count: number }[];
  };

export async function stats({ arguments: [link], options }: Invocation): Promise<void> {
  if (link !== undefined && options.tag) throw new Failure(EXIT.usage, 'Give a link or --tag, not both.');
  const days = Math.min(wholeNumber('days', options.days ?? '30'), 3650);
  const today = DateTime.now()
    .setZone(options.timezone as string | undefined)
    .startOf('day');
  if (!today.isValid) throw new Failure(EXIT.usage, '--timezone takes an IANA time zone, such as Europe/Berlin.');
  const first = today.minus({ days: days - 1 });
  const { path, query } = link === undefined ? { path: '', query: { domain: options.domain } } : locate(link, options);
  const range = { from: first.toUTC().toISO(), timezone: today.zoneName, tag: options.tag };
  const api = new Api();
  const report = await api.json<Report>('GET', `${path}/analytics`, { query: { ...query, ...range } });
  if (options.json) return printJson(report);

  const counts = new Map(report.daily_clicks.map(({ date, count }) => [date, count]));
  const daily = Array.from({ length: days }, (_, day) => counts.get(first.plus({ days: day }).toISODate()) ?? 0);
  console.log(
    `${styled('bold', `Clicks: ${report.total_clicks}`)}, visitors: ${report.unique_visitors}, bots: ${report.bot_clicks}`,
  );
  console.log(`From ${first.toISODate()} to ${today.toISODate()}, ${today.zoneName}`);
  const lifetime = await api.json<Report>('GET', `${path}/analytics`, { query: { ...query, tag: options.tag } });
  if (lifetime.total_clicks > report.total_clicks) console.log(`Clicks of all time: ${lifetime.total_clicks}`);
  if (report.total_clicks === 0) return;
  console.log(`\n${chart(daily)}\n`);
  for (const name of RANKED) {
    const top = Object.entries(report[`${name}_distribution`])
      .sort(([, a], [, b]) => b - a)
      .slice(0, LISTED);
    if (top.some(([value]) => value !== 'unknown'))
      console.log(styled('dim', name.padEnd(10)) + top.map(([value, count]) => `${plain(value)} ${count}`).join(', '));
  }
}

/** A column for each day or, where they are too many, for each run of days. */
function chart(daily: number[]): string {
  const run = Math.ceil(daily.length / MAX_WIDTH);
  const columns = Array.from({ length: Math.ceil(daily.length / run) }, (_, at) =>
    daily.slice(at * run, (at + 1) * run).reduce((a, b) => a + b),
  );
  const [top, width] = [Math.max(...columns, 1), Math.min(3, Math.floor(MAX_WIDTH / columns.length))];
  const margin = String(top).length;
  const rows = Array.from({ length: HEIGHT }, (_, row) => {
    const eighths = (count: number): number =>
      Math.min(8, Math.max(0, Math.ceil((8 * HEIGHT * count) / top) - 8 * (HEIGHT - 1 - row)));
    const bars = columns.map((count) => BLOCKS.charAt(eighths(count)).repeat(width)).join('');
    return `${(row === 0 ? String(top) : '').padStart(margin)} │${styled('cyan', bars.trimEnd())}`;
  });
  return [
    ...rows,
    `${'0'.padStart(margin)} └${'─'.repeat(columns.length * width)}${run > 1 ? ` ${run} days a column` : ''}`,
  ].join('\n');
}
