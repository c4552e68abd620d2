import { invalid, Problem } from '../problem.js';

/** Parsed, the three bytes of `{},` take sixty, so the limit in bytes alone would let one bulk call fill the heap. */
export const MAX_VALUES = 500_000;

const utf8 = new TextDecoder('utf-8', { fatal: true });
const [QUOTE, BACKSLASH, COMMA, BRACKET, BRACE] = Buffer.from('"\\,[{');

export function parseJsonBody(body: Buffer): unknown {
  if (body.length === 0) return undefined;
  if (body.length > MAX_VALUES && countValues(body) > MAX_VALUES)
    throw new Problem('too-large', `The body may have at most ${MAX_VALUES} JSON values.`);
  try {
    return JSON.parse(utf8.decode(body));
  } catch (error) {
    throw invalid(`The body is not valid JSON in UTF-8: ${(error as Error).message}`);
  }
}

/** The members and items at every depth. An empty object or list counts as if it had one. */
export function countValues(json: Buffer): number {
  let [count, isInString] = [0, false];
  for (let at = 0; at < json.length; at++) {
    const byte = json[at];
    if (byte === QUOTE) isInString = !isInString;
    else if (byte === BACKSLASH) at++;
    else if (!isInString && (byte === COMMA || byte === BRACKET || byte === BRACE)) count++;
  }
  return count;
}
