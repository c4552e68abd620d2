import { Problem } from '../common/problem.js';
import { StartupError } from '../common/startup-error.js';
import { EXIT, Failure } from './failure.js';
import { showProgress, warn } from './output.js';

/** Says what went wrong, and gives the exit code. */
export function report(error: unknown, asJson: boolean): number {
  showProgress();
  const { message, code, syscall } = error as NodeJS.ErrnoException;
  if (code === 'ECONNRESET') return report(new Failure(EXIT.unavailable, 'The answer broke off. Try again.'), asJson);
  if (error instanceof Failure && error.problem && asJson) console.error(JSON.stringify(error.problem));
  else if (error instanceof Failure || error instanceof StartupError || error instanceof Problem || syscall)
    warn(message);
  else console.error(error);
  if (error instanceof Problem) return EXIT.unavailable;
  return error instanceof Failure ? error.exitCode : EXIT.refused;
}
