import { api, ok, type Link, type Schemas } from '../api/client';

export async function editAll(links: Link[], fields: Schemas['EditLinkRequest']): Promise<void> {
  const body = { links: links.map(({ short_code, domain }) => ({ short_code, domain, ...fields })) };
  insistOnAll(await ok(api.POST('/api/v1/links/bulk/edit', { body })));
}

export async function deleteAll(links: Link[]): Promise<void> {
  const body = { links: links.map(({ short_code, domain }) => ({ short_code, domain })) };
  insistOnAll(await ok(api.POST('/api/v1/links/bulk/delete', { body })));
}

function insistOnAll({ results }: Schemas['BulkResults']): void {
  const [cause, ...others] = results.flatMap(({ problem }) => problem?.detail ?? []);
  if (cause === undefined) return;
  throw new Error(
    others.length + 1 === results.length
      ? cause
      : `${others.length + 1} of ${results.length} links stayed as they were: ${cause}`,
  );
}
