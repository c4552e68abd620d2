import { Injectable } from '@nestjs/common';
import { mapInSlices } from '../../../common/give-way.js';
import { inGroups } from '../../../common/in-groups.js';
import { readPage, type Page, type PageRequest } from '../../../common/page.js';
import { ReportStore } from '../../analytics/index.js';
import { ClickLimits, LinkPresenter, LinkStore, type LinkResponse } from '../../links/index.js';
import type { Caller } from '../../users/index.js';

export type ExportedLink = LinkResponse & { total_clicks?: number; used_clicks?: number; password_hash?: string };

/** A caller's links, with all that an import needs to make them again. */
@Injectable()
export class LinkExport {
  constructor(
    private readonly links: LinkStore,
    private readonly limits: ClickLimits,
    private readonly reports: ReportStore,
    private readonly presenter: LinkPresenter,
  ) {}

  async read({ user, scopes }: Caller, request: PageRequest): Promise<Page<ExportedLink>> {
    const { items: links, next } = await readPage(request, (after, count) =>
      this.links.listByOwner(user.id, after, count),
    );
    const totals = scopes.includes('analytics:read') ? await this.reports.totalsOf(links) : [];
    const limits = links.flatMap(({ limit }) => limit ?? []);
    const uses = new Map(await inGroups(limits, async (limit) => [limit, await this.limits.used(limit)] as const));
    const items = await mapInSlices(links, (link, at) =>
      Object.assign(this.presenter.present(link), {
        total_clicks: totals[at]?.total_clicks,
        used_clicks: link.limit && uses.get(link.limit),
        password_hash: link.passwordHash,
      }),
    );
    return { items, next };
  }
}
