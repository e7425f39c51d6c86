import type { EncodeError } from '../../../isa/statement';

/**
 * Reads the longest expression that starts at `offset`, which is never a blank. With `primaryOnly` it takes no binary
 * operator outside brackets, so that the bar which closes `|x|` isn't read as one.
 */
export type ExpressionReader<Reference> = (
  text: string,
  offset: number,
  primaryOnly: boolean,
) => ExpressionRead<Reference> | { readonly error: EncodeError };

export interface ExpressionRead<Reference> {
  /** An integer, a float, or something not known yet that comes back in a fixup. */
  readonly value: bigint | number | { readonly reference: Reference };
  /** Just after the expression's last character. */
  readonly end: number;
}
