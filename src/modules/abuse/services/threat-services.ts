import type { Clock } from '../../../common/clock.js';
import type { Settings } from '../../../common/config/settings.js';
import { describeFailure } from '../../../common/http/outbound.js';
import type { Log } from '../../../common/log.js';
import { createBreaker, type Breaker } from '../../../common/storage/breaker.js';
import { digestOf } from '../blocklist/digest-set.js';
import type { Finding } from '../finding.js';
import { isPrivateHost } from '../screening/private-host.js';
import { RefusedQuestion, type ThreatService } from './threat-service.js';
import { WebRisk } from './web-risk.js';

interface Opinions {
  readonly findings: Finding[];
  /** The services that gave no answer. */
  readonly silent: Finding['source'][];
}

/** Asks all the services that have a key, at once. */
export class ThreatServices {
  private constructor(
    private readonly services: [ThreatService, Breaker][],
    private readonly log: Log,
  ) {}

  static async open({ abuse }: Settings, clock: Clock, log: Log): Promise<ThreatServices> {
    const services: ThreatService[] = [];
    if (abuse.safeBrowsing)
      services.push(new (await import('./safe-browsing.js')).SafeBrowsing(abuse.safeBrowsing, clock));
    if (abuse.webRisk) services.push(new WebRisk(abuse.webRisk, clock));
    return new ThreatServices(
      services.map((service) => [service, createBreaker()]),
      log,
    );
  }

  get sources(): Finding['source'][] {
    return this.services.map(([{ source }]) => source);
  }

  get breakers(): [Finding['source'], Breaker][] {
    return this.services.map(([{ source }, breaker]) => [source, breaker]);
  }

  async ask(href: string, timeout: number): Promise<Opinions> {
    const opinions: Opinions = { findings: [], silent: [] };
    // They know nothing of a private network, and need not learn of it.
    if (this.services.length === 0 || isPrivateHost(new URL(href).hostname)) return opinions;
    await Promise.all(
      this.services.map(async ([service, breaker]) => {
        const { source, name } = service;
        try {
          const answer = await breaker(() => service.threatsAt(href, timeout).catch(passRefusal));
          if (answer instanceof RefusedQuestion) throw answer;
          for (const type of answer) {
            const reason = `listed by ${name} as suspected ${type.toLowerCase().replaceAll('_', ' ')}`;
            opinions.findings.push({ source, rule: `${source} ${type} ${digestOf(href)}`, reason });
          }
        } catch (error) {
          this.log.fault(`${name} gives no answer, so links are accepted and checked later`, {
            cause: describeFailure(error),
          });
          opinions.silent.push(source);
        }
      }),
    );
    return opinions;
  }
}

function passRefusal(error: unknown): RefusedQuestion {
  if (error instanceof RefusedQuestion) return error;
  throw error;
}
