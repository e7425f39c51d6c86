import type { Encoding, Opcode } from '../opcode';
import type { EncodeOptions, Fixup, Span } from '../statement';

/** An attempt to encode a statement as one particular opcode. */
export interface Draft<Reference = unknown> extends Encoding {
  readonly options: EncodeOptions;
  /** Shared by the halves of a VOPD pair, like `words`. */
  readonly shared: Shared<Reference>;
}

export interface Shared<Reference> {
  /** How many steps have succeeded. Of several refused attempts, the one that got furthest explains best. */
  progress: number;
  /** `word` is absent while the value isn't known. */
  literal: (Span & { readonly word: number | undefined }) | undefined;
  readonly fixups: Omit<Fixup<Reference>, 'wordIndex'>[];
}

/** The mnemonic, with its suffix where that explains a restriction. */
export function nameOf({ mnemonic, suffix }: Opcode): string {
  return suffix === '_e64' ? mnemonic : mnemonic + suffix;
}
