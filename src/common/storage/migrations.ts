import { StartupError } from '../startup-error.js';

/** One module's tables in one store. Step n takes them to version n + 1; a released step is never edited. */
export interface Schema {
  readonly name: string;
  readonly steps: readonly (readonly string[])[];
}

interface Migration {
  readonly version: number;
  readonly statements: readonly string[];
}

export function newerFormatError(store: string, what: string, stored: number, known: number): StartupError {
  return new StartupError(
    `${store} holds ${what} in format ${stored}, but this Kurz knows formats up to ${known}. ` +
      'Run the newer Kurz that wrote it.',
  );
}

export function pendingMigrations(store: string, schema: Schema, stored: number): Migration[] {
  if (stored > schema.steps.length) throw newerFormatError(store, schema.name, stored, schema.steps.length);
  return schema.steps.map((statements, index) => ({ version: index + 1, statements })).slice(stored);
}
