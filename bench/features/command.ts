import { randomUUID } from 'node:crypto';
import { command } from '../product.js';
import { timeSteps, type Steps } from '../steps.js';
import { newAddresses, newFile, newImport, type Site } from './site.js';

type State = Site & { run: (...args: string[]) => Promise<unknown>; alias: string; file: string };

const STEPS: Steps<State> = {
  '--help': ({ run }) => run('--help'),
  shorten: ({ run, alias }) => run('shorten', 'https://example.com/', '--alias', alias),
  'shorten, with many addresses': (state) => state.run('shorten', ...newAddresses(state)),
  list: ({ run, items }) => run('list', '--limit', String(items)),
  show: ({ run, alias }) => run('show', alias),
  edit: ({ run, alias }) => run('edit', alias, '--title', 'Menu'),
  'stats of the busiest link': ({ run, codes }) => run('stats', codes[0]),
  'stats of all': ({ run }) => run('stats'),
  qr: (state) => state.run('qr', state.alias, '-o', newFile(state, '.png')),
  import: ({ run, file }) => run('import', file),
  export: (state) => state.run('export', '-o', newFile(state, '.csv')),
  delete: ({ run, alias }) => run('delete', alias),
};

export function benchCommand(sites: Site[]) {
  return timeSteps('The command', sites, STEPS, async (site) => ({
    ...site,
    run: (...args: string[]) => command(site.kurz.api, args),
    alias: randomUUID().slice(0, 18),
    file: newImport(site),
  }));
}
