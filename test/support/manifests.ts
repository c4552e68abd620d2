import { execFileSync } from 'node:child_process';
import { Environment, type Variables } from '../../src/common/config/environment.js';
import { Settings } from '../../src/common/config/settings.js';

/** Throws what the program printed if it fails, and also if it is not installed. */
export function run(program: string, args: string[], env: Variables = {}) {
  return execFileSync(program, args, { encoding: 'utf8', stdio: 'pipe', env: { PATH: process.env.PATH, ...env } });
}

/** As a start reads them, except that a name which is no setting is an error. */
export function settingsOf(variables: Variables) {
  const environment = new Environment(variables);
  const settings = new Settings(environment);
  expect(environment.unknownNames()).toEqual([]);
  return settings;
}
