import { Test, type TestingModule } from '@nestjs/testing';
import { InfrastructureModule } from '../../src/app.module.js';
import { Environment, type Variables } from '../../src/common/config/environment.js';
import { Settings } from '../../src/common/config/settings.js';
import { createRuntime, type Runtime } from '../../src/runtime.js';
import { makeFolder, removeFolder } from './folder.js';
import { clusterSettings, dropStores, IS_CLUSTER } from './profile.js';

/** The real adapters of the profile under test, in this process, with `providers` built on top of them. */
export function useStores(providers = [], env: Variables = {}) {
  const cluster = IS_CLUSTER ? clusterSettings() : undefined;
  let folder: string, runtime: Runtime, module: TestingModule;
  beforeAll(async () => {
    folder = makeFolder();
    runtime = createRuntime(
      new Settings(new Environment({ KURZ_DATA_DIR: folder, KURZ_LOG_LEVEL: 'silent', ...cluster, ...env })),
    );
    module = await Test.createTestingModule({
      imports: [await InfrastructureModule.open(runtime)],
      providers,
    }).compile();
  });
  afterAll(async () => {
    await runtime.lifecycle.stop();
    removeFolder(folder);
    if (cluster) await dropStores(cluster);
  });
  return <T>(token: abstract new (...args: never[]) => T): T => module.get(token);
}
