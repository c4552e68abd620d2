import { passwordHasher } from '../../../common/password.js';
import { serially } from '../../../common/serially.js';
import { textOf, yesOrNo } from '../reading/cells.js';
import type { Row } from '../reading/columns.js';

/** Each takes a sixth of a second, on the queue that also signs people in. */
const MAX_PLAIN_PASSWORDS = 1000;
/** All uploads together take one place in that queue. */
const hashInTurn = serially();
/** Another program's hash, or what stands in for a password. */
const NO_PASSWORD = /^([\w-]*\$[\w=,-]+\$.{16,}|[\da-f]{32,}|\*+|•+|(password )?protected|hidden|set)$/i;

/** A password is hashed before it is staged. The column may instead say that there was one, or hold another program's hash. */
export function passwordHider(): (row: Row) => Promise<void> {
  const [hash, seen] = [passwordHasher(), new Set<string>()];
  return async (row) => {
    const [flag, password] = [yesOrNo(row.password), textOf(row.password)];
    delete row.password;
    if (flag === false) return;
    if (flag || typeof password !== 'string' || password.length > 256 || NO_PASSWORD.test(password))
      row.has_password = true;
    else if (seen.has(password) || seen.size < MAX_PLAIN_PASSWORDS) {
      seen.add(password);
      row.password_hash = await hashInTurn(() => hash(password));
    } else row.fault = `A file may have ${MAX_PLAIN_PASSWORDS} different passwords. Import this row with another file`;
  };
}
