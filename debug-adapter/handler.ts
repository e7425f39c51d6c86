/** Requests come from outside, so their arguments are checked before anything uses them. */
import * as v from 'valibot';
import { UserError } from '../core/support/errors';
import { describeMalformed } from '../core/support/malformed';

/** Gives the body of the response, or throws. */
export type Handler = (parameters: unknown) => unknown;

export type Handlers = Readonly<Record<string, Handler>>;

export const integer = v.pipe(v.number(), v.safeInteger());
export const count = v.pipe(integer, v.minValue(0));

/** Some clients write null for what they leave out. */
export function optional<Schema extends v.GenericSchema>(
  schema: Schema,
): v.GenericSchema<unknown, v.InferOutput<Schema> | undefined> {
  return v.optional(
    v.pipe(
      v.nullable(schema),
      v.transform((value) => value ?? undefined),
    ),
  );
}

export function handler<Schema extends v.GenericSchema>(
  schema: Schema,
  handle: (parameters: v.InferOutput<Schema>) => unknown,
): Handler {
  return (parameters) => {
    const result = v.safeParse(schema, parameters ?? {}, { abortEarly: true });
    if (result.success) return handle(result.output);
    throw new UserError(describeMalformed(result.issues[0]));
  };
}
