import { constants, getPriority, setPriority } from 'node:os';
import { backUp } from '../../backup/back-up.js';
import { restore } from '../../backup/restore.js';
import { putEventLoopFirst } from '../../common/priority.js';
import { withRuntime, type Runtime } from '../../runtime.js';
import { EXIT, Failure } from '../failure.js';
import type { Invocation } from '../invocation.js';

export function backUpTo(invocation: Invocation): Promise<void> {
  return withFolder(invocation, async (runtime, folder) => {
    // It shares the machine with the server, whose visitors come first. On Linux, this alone would lower only one thread.
    setPriority(Math.max(getPriority(), constants.priority.PRIORITY_BELOW_NORMAL));
    putEventLoopFirst();
    const { taken_at } = await backUp(runtime, folder);
    console.log(`${folder} holds everything as of ${taken_at}.`);
  });
}

export function restoreFrom(invocation: Invocation): Promise<void> {
  return withFolder(invocation, async (runtime, folder) => {
    const renewCodeKey = async (): Promise<void> => (await import('../../maintenance.js')).renewCodeKey(runtime);
    const { taken_at } = await restore(runtime, folder, renewCodeKey);
    console.log(`Everything is as it was at ${taken_at}. Repeat the erasures, blocks and revocations since then.`);
  });
}

function withFolder(
  { arguments: [folder] }: Invocation,
  task: (runtime: Runtime, folder: string) => Promise<void>,
): Promise<void> {
  // As from a variable that is not set. It would name the working folder.
  if (!folder) throw new Failure(EXIT.usage, 'FOLDER must not be an empty string.');
  return withRuntime((runtime) => {
    if (runtime.settings.profile === 'embedded') return task(runtime, folder);
    throw new Failure(EXIT.refused, "A cluster is backed up and restored with its stores' tools: see docs/runbook.md.");
  });
}
