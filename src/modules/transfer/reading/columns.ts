/** What the files of other shorteners and people call each column, the likeliest first, in the form of `plainName`. */
const SYNONYMS = {
  long_url:
    'longurl destinationurl destination originalurl targeturl target longlink fullurl finalurl redirectto redirectsto redirecturl url',
  code: 'shortcode customalias keyword slashtag slug alias originalpath path backhalf code key',
  short_url: 'shorturl shortlink bitlink shortenedurl short link',
  more_short_urls: 'customlink custombitlink custombitlinks customlinks',
  domain: 'domain',
  title: 'title linktitle name description',
  tags: 'tags tag labels',
  created_at: 'createdat datecreated creationdate createddate createdon created timestamp date',
  starts_at: 'startsat validsince metavalidsince',
  expires_at: 'expiresat expirein expirationdate expiration expirydate expiry expires validuntil metavaliduntil',
  clicks: 'totalclicks clicks engagements visits visitcount visitscount visitssummarytotal clickcount hits',
  status: 'status',
  is_banned: 'banned',
  is_disabled: 'isdisabled disabled',
  is_enabled: 'isenabled enabled isactive active',
  password: 'password',
  has_password: 'haspassword',
  password_hash: 'passwordhash',
  max_clicks: 'maxclicks clickslimit maxvisits metamaxvisits',
  used_clicks: 'usedclicks',
  fallback_url: 'fallbackurl expiredurl',
  redirect_status: 'redirectstatus redirecttype',
  forward_query: 'forwardquery',
  forward_path: 'forwardpath',
  rules: 'rules',
  variants: 'variants',
  preview: 'preview',
  unlisted: 'unlisted',
  is_custom: 'iscustom',
};

export type Column = keyof typeof SYNONYMS;

/** Words that mean something else in many a spreadsheet, and the code only beside `target`. */
const CODE_BESIDE_TARGET = ['address', 'source'];
const NAMES = Object.entries(SYNONYMS).map(([column, names]) => [column as Column, names.split(' ')] as const);

export const NO_DESTINATION_COLUMN = 'long_url, Long URL, Destination URL, URL or target';

/** Without letter case, spacing, punctuation and a remark in brackets. */
function plainName(name: string): string {
  return name
    .slice(0, 100)
    .toLowerCase()
    .replace(/\([^)]*\)|[^a-z\d]/g, '');
}

/** Where each column stands among these names. Without `long_url`, they are no header. */
export function recognise(names: readonly string[]): Map<Column, number> {
  const plain = names.map(plainName);
  const places = new Map<Column, number>();
  for (const [column, synonyms] of NAMES) {
    const all = column === 'code' && plain.includes('target') ? [...CODE_BESIDE_TARGET, ...synonyms] : synonyms;
    const name = all.find((synonym) => plain.includes(synonym));
    if (name !== undefined) places.set(column, plain.indexOf(name));
  }
  // Beside a destination of another name, a plain URL is the short one.
  const url = plain.indexOf('url');
  if (
    url !== -1 &&
    places.get('long_url') !== url &&
    /^redirect/.test(plain[places.get('long_url') ?? 0] ?? '') &&
    !places.has('short_url')
  )
    places.set('short_url', url);
  // With no other address beside it, a link is where to go.
  const link = plain.findIndex((name) => name === 'link' || name === 'links');
  if (!places.has('long_url') && link !== -1) {
    places.set('long_url', link);
    if (places.get('short_url') === link) places.delete('short_url');
  }
  return places;
}

/** The cells of a row that Kurz has a use for, or why there are none. */
export type Row = { line: number; fault?: string } & Partial<Record<Column, unknown>>;

export const MAX_ROW_LENGTH = 2 ** 20;

/** Collects the file's names, each with the column that it was taken for, so that a wrong guess can be seen. */
export type Columns = Map<string, Column | null>;

export function noteColumns(columns: Columns, names: readonly string[], places: [Column, number][]): void {
  names.forEach((name, at) => {
    const key = name.trim().slice(0, 100);
    if (key !== '' && columns.size < 200 && !columns.has(key))
      columns.set(key, places.find(([, place]) => place === at)?.[0] ?? null);
  });
}
