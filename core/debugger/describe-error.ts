import { UserError } from '../support/errors';

/** A fault of our own is reported too, and ends no more than the request or the run that met it. */
export function describeError(error: unknown): string {
  if (error instanceof UserError) return error.message;
  return `internal error: ${error instanceof Error ? error.message : String(error)}`;
}
