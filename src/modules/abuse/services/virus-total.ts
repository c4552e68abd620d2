import { Injectable } from '@nestjs/common';
import { SECOND } from '../../../common/clock.js';
import { Settings } from '../../../common/config/settings.js';
import { callService, describeFailure } from '../../../common/http/outbound.js';
import { Problem } from '../../../common/problem.js';

const NO_VIRUSTOTAL = 'VirusTotal is not set up here: it needs KURZ_VIRUSTOTAL_KEY.';
export const VIRUSTOTAL_QUOTA = "VirusTotal's quota is used up. A free key has 4 look-ups a minute.";

type Votes = Record<'malicious' | 'suspicious' | 'harmless' | 'undetected', number>;

/** Only ever looks an address up. Submitting one would publish it, and have it fetched. */
@Injectable()
export class VirusTotal {
  constructor(private readonly settings: Settings) {}

  /** How its engines voted, if it has ever analysed the address. */
  async votesOn(href: string): Promise<Votes | undefined> {
    const { virusTotal } = this.settings.abuse;
    if (!virusTotal) throw new Problem('not-found', NO_VIRUSTOTAL);
    const url = new URL(`/api/v3/urls/${Buffer.from(href.replace(/#.*/, '')).toString('base64url')}`, virusTotal.url);
    try {
      const response = await callService(url, {
        headers: { 'x-apikey': virusTotal.key },
        timeout: 10 * SECOND,
        accept: [404, 429],
      });
      const text = await response.text();
      if (response.status === 404) return undefined;
      if (response.status === 429) throw new Problem('rate-limited', VIRUSTOTAL_QUOTA, { retryAfterSeconds: 60 });
      const { data } = JSON.parse(text) as { data?: { attributes?: { last_analysis_stats?: Partial<Votes> } } };
      if (!data?.attributes?.last_analysis_stats) throw new Error('Its answer has no analysis');
      const { malicious = 0, suspicious = 0, harmless = 0, undetected = 0 } = data.attributes.last_analysis_stats;
      return { malicious, suspicious, harmless, undetected };
    } catch (error) {
      if (error instanceof Problem) throw error;
      throw new Problem('unavailable', `VirusTotal gives no answer. ${describeFailure(error)}.`);
    }
  }
}
