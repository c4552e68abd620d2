import type { Readable } from 'node:stream';
import { ApiOkResponse } from '@nestjs/swagger';
import { stringify, type Options } from 'csv-stringify/sync';
import type { FastifyReply } from 'fastify';
import { download, textOf, type Pages } from './download.js';
import { choice, Field } from './field.js';

export type Format = 'json' | 'csv';

/** Declares a query's `format`. */
export function FormatField(): PropertyDecorator {
  return Field(choice('json', 'csv'), { description: 'The form of the answer.', default: 'json', may: 'be-absent' });
}

export function ApiJsonOrCsv(schema: object, description: string): MethodDecorator {
  const content = { 'application/json': { schema }, 'text/csv': { schema: { type: 'string' } } };
  return ApiOkResponse({ description, content });
}

const FORMULA = /^'*[=+\-@\t\r＝＋－＠]/;

/** Text that starts like a formula gets an apostrophe, and so does text that looks as if it had got one. */
function escapeFormula(text: string): string {
  return FORMULA.test(text) ? `'${text}` : text;
}

export function unescapeFormula(text: string): string {
  return text.startsWith(`'`) && FORMULA.test(text) ? text.slice(1) : text;
}

/** Excel needs the byte-order mark to read UTF-8. Where it splits at semicolons, only quotes keep a cell whole. */
export function csvOf(reply: FastifyReply, name: string, columns: readonly string[], pages: Pages<object>): Readable {
  const options: Options = {
    record_delimiter: 'windows',
    quoted_match: /[;\t\r\n]/,
    cast: { boolean: String, string: escapeFormula },
  };
  async function* text(): AsyncGenerator<string> {
    yield stringify([[...columns]], { ...options, bom: true });
    const cellsOf = (row: object): unknown[] => columns.map((column) => (row as Record<string, unknown>)[column]);
    yield* textOf(pages, (rows) => stringify(rows.map(cellsOf), options));
  }
  return download(reply, 'text/csv', `${name}.csv`, text());
}
