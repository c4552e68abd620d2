import { domainToUnicode } from 'node:url';
import { Injectable } from '@nestjs/common';
import { parse } from 'tldts';
import { Settings } from '../../../common/config/settings.js';
import { withoutWww } from '../../links/index.js';
import { SHORTENERS, WELL_KNOWN_DOMAINS } from './known-domains.js';
import { addressIn, isPrivateHost } from './private-host.js';
import { skeletonOf, toAscii } from './skeleton.js';

interface Impression {
  /** The well-known domain that the host is made to look like. */
  readonly imitates?: string;
  /** What a moderator should look at. Honest links do these things too, so they are not refused. */
  readonly flags: string[];
}

/** Shorter names are too often honest ones that differ by chance, as lng and ing or appie and apple do. */
const MIN_NAME = 6;
const BAIT_IN_PATH = /log[io]n|sign-?in|verif(?:y|ication)|password|billing|wallet/g;
const BAIT_IN_HOST = new RegExp(
  `${BAIT_IN_PATH.source}|secur(?:e|ity)|account|update|confirm|unlock|suspend|recover`,
  'g',
);
const CONFUSABLE_SCRIPT = /[\p{Script=Cyrillic}\p{Script=Greek}\p{Script=Armenian}]/u;

/** What can be told from an address alone. */
@Injectable()
export class Heuristics {
  private readonly domains: Set<string>;
  private readonly bySkeleton: Map<string, string>;
  /** By the skeleton of the name alone, as `paypal` is of `paypal.com`. */
  private readonly byName: Map<string, string>;
  private readonly names: Set<string>;

  constructor({ abuse, baseUrl }: Settings) {
    const own = [...abuse.wellKnownDomains, baseUrl.hostname].flatMap(
      (host) => parse(host, { allowPrivateDomains: true }).domain ?? [],
    );
    const domains = [...own, ...WELL_KNOWN_DOMAINS];
    this.domains = new Set(domains);
    this.names = new Set(domains.map(nameOf));
    this.bySkeleton = new Map(domains.map((domain) => [skeletonOf(domain), domain]));
    this.byName = new Map(domains.toReversed().map((domain) => [skeletonOf(nameOf(domain)), domain]));
  }

  judge({ hostname, pathname }: URL): Impression {
    if (addressIn(hostname)) return { flags: isPrivateHost(hostname) ? [] : ['a bare IP address'] };
    const host = hostname.replace(/\.+$/, '');
    const { domain, subdomain } = parse(host, {
      allowPrivateDomains: true,
      extractHostname: false,
      validateHostname: false,
    });
    if (domain === null || this.domains.has(domain)) return { flags: [] };
    const shown = host.includes('xn--') ? domainToUnicode(host) : host;
    const imitates = this.imitated(shown, domain.split('.').length);
    if (imitates) return { imitates, flags: [] };

    const flags: string[] = [];
    if (SHORTENERS.has(withoutWww(host))) flags.push('another shortener');
    if (shown !== host && shown.split(/[.-]/).some((word) => /[a-z]/.test(word) && CONFUSABLE_SCRIPT.test(word)))
      flags.push('a host that mixes alphabets');
    const wording = this.wording(domain, subdomain ?? '', pathname.slice(0, 500).toLowerCase());
    return { flags: wording ? [...flags, `phishing wording: ${wording}`] : flags };
  }

  private imitated(shown: string, domainLabels: number): string | undefined {
    const domain = shown.split('.').slice(-domainLabels).join('.');
    const twin = this.bySkeleton.get(skeletonOf(domain));
    if (twin && (nameOf(twin).length >= MIN_NAME || toAscii(domain) === twin)) return twin;
    const name = nameOf(domain);
    const misspelt =
      name.length >= 5 && /[01]/.test(name) && !this.names.has(name) && this.byName.get(skeletonOf(name));
    if (misspelt) return misspelt;
    // Under any other ending, accents prove nothing: äpple.se is Swedish. Another alphabet spells no brand by chance.
    for (const word of shown.split(/[.-]/)) {
      const brand = word.length >= 4 && CONFUSABLE_SCRIPT.test(word) && this.byName.get(skeletonOf(word));
      if (brand) return brand;
    }
    return undefined;
  }

  private wording(domain: string, subdomain: string, path: string): string | undefined {
    const labels = `.${subdomain}.`;
    const borrowed = subdomain.includes('.') && [...this.domains].find((known) => labels.includes(`.${known}.`));
    if (borrowed) return `${borrowed} in front of another domain`;
    // The same name under another ending is nearly always the same company's.
    if (this.names.has(nameOf(domain)) && domain.split('.').length <= 3 && parse(domain).domain === domain)
      return undefined;

    const host = `${subdomain}.${nameOf(domain)}`;
    const [inHost, inPath] = [[...new Set(host.match(BAIT_IN_HOST))], path.match(BAIT_IN_PATH) ?? []];
    if (inHost.length + inPath.length === 0) return undefined;
    const brand = host
      .replace(BAIT_IN_HOST, '-')
      .split(/[.-]/)
      .find((word) => word.length >= 4 && this.byName.has(skeletonOf(word)));
    if (brand) return [brand, ...new Set([...inHost, ...inPath])].join(', ');
    return inHost.length >= 2 && host.includes('-') ? inHost.join(', ') : undefined;
  }
}

function nameOf(domain: string): string {
  return domain.replace(/\..*/, '');
}
