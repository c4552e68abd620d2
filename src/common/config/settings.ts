import type { Network } from '../address.js';
import type { LogLevel } from '../log.js';
import { StartupError } from '../startup-error.js';
import { AbuseSettings } from './abuse-settings.js';
import { ClusterSettings } from './cluster-settings.js';
import type { Environment } from './environment.js';
import { host, integer, listOf, matching, network, oneOf, origin, path, port, socketAddress, word } from './formats.js';
import { SignInSettings } from './sign-in-settings.js';

export type ProcessRole = 'redirect' | 'api' | 'worker' | 'all';

const MEBIBYTE = 2 ** 20;
const CENTURY = 36_500;
const apiKey = matching(
  /^(?!["']|KURZ_\w+=)[!-~]{32,512}$/,
  'the key alone, unquoted: 32 to 512 ASCII characters with no space',
);

/** Every setting, parsed once. docs/settings.md describes them. */
export class Settings {
  readonly profile: 'embedded' | 'cluster';
  readonly role: ProcessRole;
  readonly region: string;
  readonly logLevel: LogLevel;
  readonly host: string;
  readonly port: number;
  readonly internalHost: string;
  readonly internalPort: number;
  readonly baseUrl: URL;
  readonly dataDir: string;
  readonly adminKey: string | undefined;
  readonly trustedProxies: Network[];
  readonly dnsServers: string[];
  /** Networks that webhooks may reach although they are not public. */
  readonly webhookNetworks: Network[];
  readonly geoipFile: string | undefined;
  readonly reservedAliases: string[];
  readonly linkCacheBytes: number;
  readonly spoolBytes: number;
  readonly analyticsMemoryBytes: number;
  readonly retentionDays: { clicks: number; archive: number; rollups: number; totals: number | undefined };
  readonly abuse: AbuseSettings;
  readonly signIn: SignInSettings;
  readonly cluster: ClusterSettings;

  constructor(env: Environment) {
    this.profile = env.get('KURZ_PROFILE', oneOf('embedded', 'cluster'), 'embedded');
    this.role = env.get('KURZ_ROLE', oneOf('redirect', 'api', 'worker', 'all'), 'all');
    this.region = env.get('KURZ_REGION', word, 'local');
    this.logLevel = env.get('KURZ_LOG_LEVEL', oneOf('debug', 'info', 'warn', 'error', 'silent'), 'info');
    this.host = env.get('KURZ_HOST', host, '127.0.0.1');
    this.port = env.get('KURZ_PORT', port, '3000');
    this.internalHost = env.get('KURZ_INTERNAL_HOST', host, '127.0.0.1');
    this.internalPort = env.get('KURZ_INTERNAL_PORT', port, '3001');
    this.baseUrl = env.get('KURZ_BASE_URL', origin, `http://localhost:${this.port}`);
    this.dataDir = env.get('KURZ_DATA_DIR', path, './kurz-data');
    this.adminKey = env.secret('KURZ_ADMIN_KEY', apiKey);
    this.trustedProxies = env.get('KURZ_TRUSTED_PROXIES', listOf(network), '');
    this.dnsServers = env.get('KURZ_DNS_SERVERS', listOf(socketAddress), '');
    this.webhookNetworks = env.get('KURZ_WEBHOOK_NETWORKS', listOf(network), '');
    this.geoipFile = env.optional('KURZ_GEOIP_FILE', path);
    this.reservedAliases = env.get('KURZ_RESERVED_ALIASES', listOf(word), '');
    // The embedded process also holds ClickHouse, and a miss costs it little.
    this.linkCacheBytes =
      env.get('KURZ_LINK_CACHE_MB', integer(1, 2048), this.profile === 'cluster' ? '96' : '60') * MEBIBYTE;
    this.spoolBytes = env.get('KURZ_SPOOL_MB', integer(1, 2 ** 20), '2048') * MEBIBYTE;
    this.analyticsMemoryBytes = env.get('KURZ_ANALYTICS_MEMORY_MB', integer(256, 2 ** 20), '1024') * MEBIBYTE;
    this.retentionDays = {
      clicks: env.get('KURZ_CLICK_RETENTION_DAYS', integer(1, CENTURY), '90'),
      archive: env.get('KURZ_ARCHIVE_RETENTION_DAYS', integer(0, CENTURY), '90'),
      rollups: env.get('KURZ_ROLLUP_RETENTION_DAYS', integer(1, CENTURY), '730'),
      totals: env.optional('KURZ_TOTAL_RETENTION_DAYS', integer(1, CENTURY)),
    };
    this.abuse = new AbuseSettings(env);
    this.signIn = new SignInSettings(env);
    this.cluster = new ClusterSettings(env, this.region);

    if (this.profile === 'embedded' && this.role !== 'all') {
      throw new StartupError('KURZ_ROLE must be all in the embedded profile, which is one process.');
    }
    if (this.port === this.internalPort && this.host === this.internalHost) {
      throw new StartupError('KURZ_INTERNAL_PORT must differ from KURZ_PORT.');
    }
  }

  runs(role: ProcessRole): boolean {
    return this.role === role || this.role === 'all';
  }
}
