/** A failure that the user can act on. Its message is shown as it is, with no stack trace. */
export class UserError extends Error {}

/** A wrong call: a bad option, a launch that can't be understood, a file that isn't there. */
export class UsageError extends UserError {}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
