import { styleText } from 'node:util';

/** Users' text, without what a terminal would take for a command. */
export function plain(text: string): string {
  return text.replace(/[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu, ' ');
}

export function styled(style: 'bold' | 'dim' | 'cyan', text: string): string {
  return process.stdout.isTTY && process.stdout.hasColors() ? styleText(style, text) : text;
}

export function printJson(value: unknown): void {
  console.log(JSON.stringify(value).replace(/[\x7f-\x9f]/g, (char) => `\\u00${char.charCodeAt(0).toString(16)}`));
}

export function warn(text: string): void {
  console.error(`kurz: ${plain(text)}`);
}

/** Aligned in a terminal, and separated by tabs in a pipe. */
export function printRows(rows: string[][], header?: string[]): void {
  const all = [...(header && process.stdout.isTTY ? [header] : []), ...rows].map((row) => row.map(plain));
  const widths = all[0]?.map((_, at) => Math.max(...all.map((row) => row[at]?.length ?? 0))) ?? [];
  const align = (row: string[]): string =>
    row.map((cell, at) => (at < row.length - 1 ? cell.padEnd(Math.min(widths[at] ?? 0, 60)) : cell)).join('  ');
  const lines = all.map((row) => (process.stdout.isTTY ? align(row) : row.join('\t')));
  if (lines.length > 0)
    console.log(lines.map((line, at) => (header && at === 0 ? styled('dim', line) : line)).join('\n'));
}

/** Draws a bar in place, in a terminal only. Without a label it clears the line. */
export function showProgress(label = '', done = 0, total = 0): void {
  if (!process.stderr.isTTY) return;
  const share = total > 0 ? Math.min(done / total, 1) : 0;
  const bar = total > 0 ? ` ${'█'.repeat(Math.round(30 * share)).padEnd(30, '░')} ${Math.floor(100 * share)}%` : '';
  process.stderr.write(`\r\x1b[K${label}${bar}`);
}
