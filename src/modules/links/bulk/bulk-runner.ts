import { getSchemaPath } from '@nestjs/swagger';
import { Injectable } from '@nestjs/common';
import type { FieldType } from '../../../common/http/field.js';
import { parseInput } from '../../../common/http/input.pipe.js';
import { toProblem } from '../../../common/http/problem.filter.js';
import { inGroups } from '../../../common/in-groups.js';
import { Log } from '../../../common/log.js';
import { seriallyByKey } from '../../../common/serially.js';
import type { BulkResponse, BulkResultResponse } from '../link-responses.dto.js';

const MAX_LINKS = 1000;
/** Enough to share commits, and few enough that what follows a commit does not hold up redirects. */
const AT_ONCE = 250;

/** Items are checked one by one later, so that each gets its own answer. */
export function bulkItems(type: new () => object): FieldType {
  return {
    schema: { type: 'array', items: { $ref: getSchemaPath(type) }, minItems: 1, maxItems: MAX_LINKS },
    expected: `a list of 1 to ${MAX_LINKS} links`,
    accepts: (value) => Array.isArray(value) && value.length >= 1 && value.length <= MAX_LINKS,
  };
}

/** Works on each item of a bulk call by itself, so that a bad one does not stop the rest. */
@Injectable()
export class BulkRunner {
  constructor(private readonly log: Log) {}

  /** Items that name the same code take effect in their order. */
  async run<T extends object>(
    type: new () => T,
    items: readonly unknown[],
    codeOf: (item: T) => string | null | undefined,
    work: (item: T, index: number) => Promise<BulkResultResponse>,
  ): Promise<BulkResponse> {
    const inTurn = seriallyByKey();
    const attempt = async ([index, input]: [number, unknown]): Promise<BulkResultResponse> => {
      try {
        const item = parseInput(type, input, 'A link');
        const code = codeOf(item)?.toLowerCase();
        return await (code === undefined ? work(item, index) : inTurn(code, () => work(item, index)));
      } catch (error) {
        const problem = toProblem(error, this.log).toDocument();
        return { status: problem.status, problem };
      }
    };
    return { results: await inGroups([...items.entries()], attempt, AT_ONCE) };
  }
}
