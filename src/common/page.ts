/** A place in a list that runs from newest to oldest. */
export interface Position {
  readonly createdAt: number;
  readonly id: string;
}

export interface PageRequest {
  readonly limit: number;
  readonly after?: Position;
}

export interface Page<T> {
  readonly items: T[];
  readonly next?: Position;
}

/** Stands before every real position, so a first page needs no query of its own. */
export const NEWEST: Position = { createdAt: 8.64e15, id: 'ffffffff-ffff-ffff-ffff-ffffffffffff' };

/** Asks for one item more than the page holds, so that the last page says that it is the last. */
export async function readPage<T extends Position>(
  { limit, after = NEWEST }: PageRequest,
  read: (after: Position, count: number) => Promise<T[]>,
): Promise<Page<T>> {
  const items = await read(after, limit + 1);
  return items.length > limit ? { items: items.slice(0, limit), next: items[limit - 1] } : { items };
}

/** Every page of a list, for a download. */
export async function* allPages<T>(read: (request: PageRequest) => Promise<Page<T>>): AsyncGenerator<Page<T>> {
  let page: Page<T> | undefined;
  do yield (page = await read({ limit: 500, after: page?.next }));
  while (page.next);
}

/** The items of every page. The first is read at once, so that an outage is found while the answer can still say so. */
export async function allItems<T>(read: (request: PageRequest) => Promise<Page<T>>): Promise<AsyncIterable<T[]>> {
  const pages = allPages(read);
  const first = await pages.next();
  return (async function* (): AsyncGenerator<T[]> {
    for (let next = first; !next.done; next = await pages.next()) yield next.value.items;
  })();
}

/** Where to go on after a read of up to `count` items, unless that came to the end. */
export function positionAfter(items: readonly Position[], count: number): Position | undefined {
  const last = items[count - 1];
  return last && { createdAt: last.createdAt, id: last.id };
}

/** For a list of leads, some of which no longer hold: reads on until `count` do, or the list ends. */
export async function followLeads<Lead extends Position, T>(
  read: (after: Position, count: number) => Promise<Lead[]>,
  follow: (lead: Lead) => Promise<T | undefined>,
  after: Position,
  count: number,
): Promise<T[]> {
  const found: T[] = [];
  for (let next: Position | undefined = after; next && found.length < count;) {
    const wanted = count - found.length;
    const leads = await read(next, wanted);
    found.push(...(await Promise.all(leads.map(follow))).filter((item) => item !== undefined));
    next = positionAfter(leads, wanted);
  }
  return found;
}

export function newestFirst(a: Position, b: Position): number {
  return b.createdAt - a.createdAt || Number(b.id > a.id) - Number(b.id < a.id);
}
