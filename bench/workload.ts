import { appendFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const DRAWS = 1_000_003;
const VISITORS = 250_007;

/** Mulberry32, seeded, so that every run sends the same traffic. */
function seededRandom(seed: number) {
  return () => {
    seed = (seed + 0x6d2b79f5) | 0;
    let mixed = Math.imul(seed ^ (seed >>> 15), 1 | seed);
    mixed = (mixed + Math.imul(mixed ^ (mixed >>> 7), 61 | mixed)) ^ mixed;
    return ((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32;
  };
}

const random = seededRandom(1);
export const below = (bound: number) => Math.floor(random() * bound);

/** Draws rank k with a chance in proportion to 1 / k. */
function zipf(count: number) {
  let total = 0;
  const cumulative = Float64Array.from({ length: count }, (_, rank) => (total += 1 / (rank + 1)));
  return () => {
    const target = random() * total;
    let [low, high] = [0, count - 1];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (cumulative[middle] < target) low = middle + 1;
      else high = middle;
    }
    return low;
  };
}

const webkit = 'AppleWebKit/537.36 (KHTML, like Gecko)';
const apple = 'AppleWebKit/605.1.15 (KHTML, like Gecko)';
const AGENTS: ((version: string) => string)[] = [
  (v) => `Mozilla/5.0 (Linux; Android 10; K) ${webkit} Chrome/${v} Mobile Safari/537.36`,
  (v) => `Mozilla/5.0 (iPhone; CPU iPhone OS 18_7 like Mac OS X) ${apple} Version/${v} Mobile/15E148 Safari/604.1`,
  (v) => `Mozilla/5.0 (Windows NT 10.0; Win64; x64) ${webkit} Chrome/${v} Safari/537.36`,
  (v) => `Mozilla/5.0 (Macintosh; Intel Mac OS X 10_15_7) ${apple} Version/${v} Safari/605.1.15`,
  (v) => `Mozilla/5.0 (Windows NT 10.0; Win64; x64) ${webkit} Chrome/${v} Safari/537.36 Edg/${v}`,
  (v) => `Mozilla/5.0 (X11; Linux x86_64; rv:${v}) Gecko/20100101 Firefox/${v}`,
  (v) => `Mozilla/5.0 (iPad; CPU OS 17_5 like Mac OS X) ${apple} CriOS/${v} Mobile/15E148 Safari/604.1`,
  (v) => `Mozilla/5.0 (compatible; ExampleBot/${v}; +https://bot.example/)`,
];

export function destination(index: number) {
  return `https://shop${index % 977}.example/catalogue/${index}/item?utm_source=newsletter&utm_campaign=spring-${index % 89}`;
}

/** Few visitors meet a rule, so most are tried against all five and then given a variant. */
export const targeting = (index: number) => ({
  rules: [
    { country: ['DE', 'AT', 'CH'], os: ['iOS'] },
    { device: ['tablet'], browser: ['Chrome'] },
    { referrer: ['site7.example', 'site90.example'] },
    { ip: ['81.0.0.0/8', '2a01::/20'] },
    { country: ['FR', 'BE'], until: '2090-01-01T00:00:00Z' },
  ].map((when, at) => ({ when, long_url: `${destination(index)}&rule=${at}` })),
  variants: [70, 30].map((weight) => ({ long_url: `${destination(index)}&share=${weight}`, weight })),
});

export const described = (count: number) => (index: number) => ({
  title: `${['Spring menu', 'Annual report', 'Job advert', 'Press kit', 'Recipe'][index % 5]} ${index % 1009}`,
  tags: [`team-${index % 20}`, ...(index % (count / 20) === 7 ? ['rare'] : [])],
});

const [family, version, site] = [zipf(AGENTS.length), zipf(500), zipf(2000)];
const group = () => below(65_536).toString(16);

function headers(agentVersion: string, referringSite: number) {
  const address =
    random() < 0.2
      ? `2a0${below(4)}:${group()}:${group()}:${group()}:${group()}:${group()}:${group()}:${group()}`
      : `${1 + below(126)}.${below(256)}.${below(256)}.${below(256)}`;
  return [
    `X-Forwarded-For: ${address}`,
    `User-Agent: ${AGENTS[family()](agentVersion)}`,
    ...(random() < 0.6 ? [`Referer: https://site${referringSite}.example/posts/${below(1e6)}`] : []),
  ];
}

/** The headers of a visitor whose agent and referrer nobody else has. */
export function newVisitor(number: number) {
  return headers(`140.0.${number}.0`, number).join('\r\n');
}

/** Writes the paths and the visitors' headers that visit.lua pairs up. Their counts are coprime, so pairs never repeat. */
export function writeWorkload(folder: string, codes: string[]) {
  mkdirSync(folder, { recursive: true });
  writePaths(folder, byZipf(codes));
  const visitor = () => headers(`140.0.${version()}.0`, site()).join('\t');
  writeFileSync(join(folder, 'visitors'), Array.from({ length: VISITORS }, visitor).join('\n'));
  return folder;
}

export function byZipf(codes: string[]) {
  const rank = zipf(codes.length);
  return () => codes[rank()];
}

export function writePaths(folder: string, draw: () => string) {
  writeFileSync(join(folder, 'paths'), Array.from({ length: DRAWS }, draw).join('\n'));
}

/** A CSV file in Shlink's layout, with codes that are in no order. */
export function writeRows(file: string, rows: number, first = 0) {
  writeFileSync(file, 'createdAt,shortCode,longUrl,title,tags,visits\n');
  const row = (index: number) => {
    const createdAt = new Date(1.7e12 + index * 60_000).toISOString();
    const code = (Math.imul(index + 1, 0x9e3779b1) >>> 0).toString(36);
    return `${createdAt},X${code},${destination(index)},"Item ${index}, spring",team-${index % 20}|shop,${index % 50}\n`;
  };
  for (let start = 0; start < rows; start += 10_000) {
    const length = Math.min(10_000, rows - start);
    appendFileSync(file, Array.from({ length }, (_, at) => row(first + start + at)).join(''));
  }
  return file;
}
