import { pipeline } from 'node:stream';

import { CsvError, parse } from 'csv-parse';
import { giveWay } from '../../../common/give-way.js';
import { unescapeFormula } from '../../../common/http/csv.js';
import { invalid } from '../../../common/problem.js';
import {
  MAX_ROW_LENGTH,
  NO_DESTINATION_COLUMN,
  noteColumns,
  recognise,
  type Column,
  type Columns,
  type Row,
} from './columns.js';

/** A tab comes first, so that a file of one column keeps the commas in its addresses. */
const DELIMITERS = ['\t', ',', ';', '|'];
const LINE_BREAK = /\r\n|\n|\r/g;
const MAX_TITLE_LINES = 50;
const ROWS_AT_ONCE = 200;
/** More than a spreadsheet has. No quota counts them. */
const MAX_EMPTY_ROWS = 1_100_000;

interface Header {
  /** Counts from 1. */
  line: number;
  /** Where in the text its line begins. */
  offset: number;
  delimiter: string;
  score: number;
}

/** The line above the data that names the most columns, which a title or a `sep=` line does not. */
function findHeader(head: string): Header {
  let best: Header | undefined;
  const lines = head.matchAll(/([^\r\n]*)(?:\r\n|\n|\r|$)/g);
  for (let line = 1, next; line <= MAX_TITLE_LINES && !(next = lines.next()).done; line++) {
    const [text = '', offset] = [next.value[1], next.value.index];
    if (best && /(^|[\t,;|]) *"?https?:\/\//i.test(text)) break;
    for (const delimiter of DELIMITERS) {
      const cells = text.split(delimiter, 1000);
      const places = recognise(cells);
      // Of equal lines the later wins, and within one the separator that it has most.
      const score = (places.size * MAX_TITLE_LINES + line - 1) * 1001 + cells.length;
      if (places.has('long_url') && score > (best?.score ?? 0)) best = { line, offset, delimiter, score };
    }
  }
  if (best) return best;
  throw invalid(`The file has no header with a column for the destination, such as ${NO_DESTINATION_COLUMN}`);
}

export async function* readTable(head: string, texts: AsyncIterable<string>, columns: Columns): AsyncGenerator<Row[]> {
  const header = findHeader(head);
  let [line, unfinished] = [header.line, 0];
  const tooLong = (): Error =>
    invalid(`The row at line ${line} has a quotation mark that is never closed, or is over 1 MiB long`);
  async function* fromHeader(): AsyncGenerator<Buffer> {
    let { offset } = header;
    for await (const text of texts) {
      // The parser builds an error for each row of another width, so a chunk of blank lines would hold all visits for seconds.
      const bytes = Buffer.from(text.slice(offset));
      for (let at = 0; at < bytes.length; at += 4096) yield giveWay().then(() => bytes.subarray(at, at + 4096));
      offset = 0;
      // The parser's own limit does not count empty cells.
      if ((unfinished += text.length) > 2 * MAX_ROW_LENGTH) throw tooLong();
    }
  }
  const parser = parse({
    delimiter: header.delimiter,
    record_delimiter: ['\r\n', '\n', '\r'],
    relax_column_count: true,
    relax_quotes: true,
    ltrim: true,
    max_record_size: MAX_ROW_LENGTH,
    on_record: (cells: string[]) => {
      // Counted here, where it is right also for a fault. The parser's own count takes a CRLF within quotes for two lines.
      const record = { line, cells };
      unfinished = 0;
      line += cells.reduce((count, cell) => count + (cell.match(LINE_BREAK)?.length ?? 0), 1);
      return record as unknown as string[];
    },
  });
  let layout: Layout | undefined;
  const rows: Row[] = [];
  let surplusOfEmpty = 0;
  try {
    const records = pipeline(fromHeader(), parser, () => undefined) as AsyncIterable<{ line: number; cells: string[] }>;
    for await (const { line: start, cells } of records) {
      if (!layout) layout = { places: [...recognise(cells)], names: cells };
      else if (isData(cells, layout)) {
        surplusOfEmpty--;
        if (rows.push(toRow(start, cells, layout)) === ROWS_AT_ONCE) yield rows.splice(0);
      } else if (++surplusOfEmpty > MAX_EMPTY_ROWS)
        throw invalid(`By line ${start} the file has over ${MAX_EMPTY_ROWS} more empty rows than others. Remove them`);
    }
  } catch (error) {
    throw error instanceof CsvError ? tooLong() : error;
  }
  if (layout) noteColumns(columns, layout.names, layout.places);
  yield rows;
}

interface Layout {
  places: [Column, number][];
  names: string[];
}

/** Neither an empty row nor the header again, as files that were joined have it. */
function isData(cells: string[], { names }: Layout): boolean {
  return cells.some((cell) => cell.trim() !== '') && !cells.every((cell, at) => cell.trim() === names[at]?.trim());
}

function toRow(line: number, cells: string[], { places, names }: Layout): Row {
  if (cells.length > names.length && cells.slice(names.length).some((cell) => cell.trim() !== ''))
    return {
      line,
      fault: 'The row has more cells than the header. A cell that holds the separator needs quotation marks',
    };
  const row: Row = { line };
  for (const [column, at] of places) {
    const cell = unescapeFormula(cells[at]?.trim() ?? '');
    if (cell !== '') row[column] = cell;
  }
  return row;
}
