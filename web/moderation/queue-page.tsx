import { useQuery } from '@tanstack/react-query';
import { ShieldCheck } from 'lucide-react';
import type { ReactNode } from 'react';
import { api, ApiError, named, ok, type LinkName, type Schemas } from '../api/client';
import { withScheme } from '../links/address';
import { SearchBox } from '../ui/choice';
import { useModal } from '../ui/modal';
import { usePages } from '../ui/pages';
import { useChoices } from '../ui/query-string';
import { Empty, Loaded } from '../ui/states';
import { useSettled } from '../ui/use-settled';
import { Case } from './case';

const REFRESH = 15_000;

export function QueuePage(): ReactNode {
  const [[{ link: typed = '' }], [modal, show]] = [useChoices(), useModal()];
  const sought = nameIn(useSettled(typed.trim(), 400));
  const [pages, pager] = usePages(
    ['queue'],
    (cursor) => ok(api.GET('/internal/v1/reports', { params: { query: { cursor, limit: 20 } } })),
    REFRESH,
  );
  const found = useQuery({
    queryKey: ['moderated link', sought],
    queryFn: () => lookUp(sought),
    enabled: sought.short_code !== '',
  });
  return (
    <>
      <header className="heading">
        <h1>Queue</h1>
        <search className="filters">
          <SearchBox name="link" label="Look up a link" placeholder="Look up any short link or code" />
        </search>
      </header>
      <div className="card">
        {sought.short_code === '' ? (
          <>
            <Loaded query={pages}>
              {({ reports }) =>
                reports.length === 0 ? (
                  <Empty icon={<ShieldCheck />} title="Nothing to look at">
                    Links that people report, or that screening doubts, appear here.
                  </Empty>
                ) : (
                  reports.map((link) => <Case key={link.short_url} link={link} show={show} isQueued />)
                )
              }
            </Loaded>
            {pager}
          </>
        ) : (
          <Loaded query={found}>{(link) => <Case link={link} show={show} isQueued={false} />}</Loaded>
        )}
      </div>
      {modal}
    </>
  );
}

/** A reported address often ends in the + of the report page or in punctuation, or has lost its letter case. */
async function lookUp(name: LinkName): Promise<Schemas['ModeratedLink']> {
  try {
    return await ok(api.GET('/internal/v1/links/{code}', { params: named(name) }));
  } catch (error) {
    const trimmed = name.short_code.replace(/[\p{P}+]+$/u, '');
    const short_code = trimmed === name.short_code ? trimmed.toLowerCase() : trimmed;
    if (!(error instanceof ApiError && error.status === 404) || ['', name.short_code].includes(short_code)) throw error;
    return lookUp({ ...name, short_code });
  }
}

function nameIn(text: string): LinkName {
  const url = /^(https?:\/\/)?[^/]+[.:][^/]+\/./.test(text) ? URL.parse(withScheme(text)) : null;
  if (!url) return { short_code: text };
  // Decodes without failing on a stray percent sign.
  const short_code =
    new URLSearchParams(`code=${url.pathname.slice(1).replace(/[+&]/g, encodeURIComponent)}`).get('code') ?? '';
  return { short_code, domain: url.host };
}
