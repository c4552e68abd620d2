import { Link2, SearchX } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { Link as Anchor } from 'wouter';
import { api, ok, type Link } from '../api/client';
import type { operations } from '../api/schema';
import { useModal } from '../ui/modal';
import { usePages } from '../ui/pages';
import { useChoices } from '../ui/query-string';
import { Empty, Loaded } from '../ui/states';
import { useSettled } from '../ui/use-settled';
import { BulkBar } from './bulk-bar';
import { Filters } from './filters';
import { LinkRow, RECENT_DAYS } from './link-row';
import { Shortener } from './shortener';

type ListQuery = NonNullable<operations['listLinks']['parameters']['query']>;

const REFRESH = 15_000;

export function LinksPage(): ReactNode {
  const [{ q, tag, status, domain, sort }, choose] = useChoices();
  const filter = { q: useSettled(q), tag, status, domain, sort } as ListQuery;
  const [pages, pager] = usePages(
    ['indexed', 'links', filter],
    (cursor) =>
      ok(api.GET('/api/v1/links', { params: { query: { ...filter, cursor, limit: 50, recent_days: RECENT_DAYS } } })),
    REFRESH,
  );
  const [marked, setMarked] = useState<string[]>([]);
  const [modal, show] = useModal();
  const links = pages.data?.links ?? [];
  // Only what is in sight can be acted on.
  const selected = links.filter(({ short_url }) => marked.includes(short_url));
  const select = (chosen: Link[]): void => setMarked(chosen.map(({ short_url }) => short_url));

  const empty =
    (filter.q ?? tag ?? status ?? domain) ? (
      <Empty icon={<SearchX />} title="No link matches">
        Try fewer words, or <Anchor href="/">show all links</Anchor>.
      </Empty>
    ) : (
      <Empty icon={<Link2 />} title="No links yet">
        Paste an address above, or <Anchor href="/import">import your links</Anchor> from another shortener.
      </Empty>
    );
  return (
    <>
      <h1 className="unseen">Links</h1>
      <Shortener />
      <Filters />
      <section className="card" aria-label="Your links" aria-busy={pages.isPlaceholderData}>
        <Loaded query={pages}>
          {() =>
            links.length === 0 ? (
              empty
            ) : (
              <>
                <BulkBar links={links} selected={selected} select={select} show={show} />
                <ul className="links">
                  {links.map((link) => (
                    <LinkRow
                      key={link.short_url}
                      link={link}
                      isSelected={selected.includes(link)}
                      toggle={(isOn) => select(isOn ? [...selected, link] : selected.filter((other) => other !== link))}
                      filterBy={(chosen) => choose({ tag: chosen })}
                      show={show}
                    />
                  ))}
                </ul>
              </>
            )
          }
        </Loaded>
        {pager}
      </section>
      {modal}
    </>
  );
}
