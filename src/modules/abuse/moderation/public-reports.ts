import { unescape } from 'node:querystring';
import { Injectable } from '@nestjs/common';
import { subscriberOf, type Address } from '../../../common/address.js';
import { Settings } from '../../../common/config/settings.js';
import type { Origin } from '../../../common/http/origin.js';
import { RateLimiter, type Limit } from '../../../common/limits/rate-limiter.js';
import { invalid, Problem } from '../../../common/problem.js';
import { parseUrl } from '../../../common/url.js';
import { DomainDirectory, LinkStore, matchPath, pathOf, type Link } from '../../links/index.js';
import { Cases } from '../storage/cases.js';

export const NOT_A_LINK = 'short_url is no link here. Check that it was copied whole';

export function reportLimit(limit: number): Limit {
  return { name: 'address', of: 'reports', limit, windowSeconds: 3600 };
}

/** Puts links before the moderators. No number of reports takes one down, or anyone could take down any link. */
@Injectable()
export class PublicReports {
  constructor(
    private readonly links: LinkStore,
    private readonly domains: DomainDirectory,
    private readonly cases: Cases,
    private readonly limiter: RateLimiter,
    private readonly settings: Settings,
  ) {}

  async file(address: Address | undefined, shortUrl: string, reason: string, origin?: Origin): Promise<void> {
    const { abuse, baseUrl } = this.settings;
    await this.limiter.admit(origin, reportLimit(abuse.reportsPerHour), subscriberOf(address));
    const url = parseUrl(/^https?:\/\//i.test(shortUrl) ? shortUrl : `${baseUrl.protocol}//${shortUrl}`);
    const [domain, code] = [url && this.domains.byUrl(url), url?.pathname.slice(1)];
    if (!domain || !code)
      throw invalid(`short_url must be a link that starts with ${baseUrl.href} or another domain of ours`);
    // Cut to its first part if need be: a report is worth having even if what follows the code is not forwarded.
    const find = (path: string): Promise<{ link: Link } | undefined> =>
      matchPath(pathOf(unescape(path)), (exact) => this.links.find({ domain: domain.name, code: exact }));
    const match = (await find(code)) ?? (await find(code.replace(/\/.*/, '')));
    if (!match) throw new Problem('not-found', NOT_A_LINK);
    if (!match.link.isDeleted) await this.cases.report(match.link, shortUrl, reason);
  }
}
