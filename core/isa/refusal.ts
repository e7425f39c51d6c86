import type { EncodeError, Span } from './statement';

/**
 * Thrown inside the encoder and caught at its edge. It is no `Error`, because a statement that fits a later
 * encoding is refused by the earlier ones, and stack traces would cost more than the encoding.
 */
export class Refusal {
  constructor(readonly error: EncodeError) {}
}

export function refuse(span: Span, code: string, message: string, replacement?: string): never {
  const error: EncodeError = { code: `syntax/${code}`, message, start: span.start, end: span.end };
  throw new Refusal(replacement === undefined ? error : { ...error, replacement });
}

export function catchRefusal<Result>(attempt: () => Result): Result | { readonly error: EncodeError } {
  try {
    return attempt();
  } catch (thrown) {
    if (thrown instanceof Refusal) return { error: thrown.error };
    throw thrown;
  }
}

export function requireRange(span: Span, what: string, value: unknown, lowest: number, highest: number): number {
  if (typeof value === 'number' && Number.isInteger(value) && value >= lowest && value <= highest) return value;
  const given = typeof value === 'number' || typeof value === 'string' ? `, not ${value}` : '';
  return refuse(span, 'range', `${what} must be a number from ${lowest} to ${highest}${given}`);
}
