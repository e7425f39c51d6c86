/** Elements that lie end to end in a row of words. Those of six bits may straddle two. */
import { type Int, int } from './int';

/** Element number `index`, in the low bits of a word, with anything above. */
export function elementOf(words: readonly Int[], width: number, index: number): Int {
  const start = index * width;
  const [low = int(0), high = int(0)] = words.slice(start >> 5);
  const shift = start & 31;
  return shift + width <= 32 ? low.shr(shift) : low.shr(shift).or(high.shl(32 - shift));
}

/** Takes the low `width` bits of each element. */
export function packElements(width: number, elements: readonly Int[]): Int[] {
  return Array.from({ length: Math.ceil((elements.length * width) / 32) }, (_, position) => {
    const parts = elements.flatMap((element, index) => {
      const shift = index * width - 32 * position;
      if (shift <= -width || shift >= 32) return [];
      const bits = width === 32 ? element : element.field(0, width);
      return [shift < 0 ? bits.shr(-shift) : bits.shl(shift)];
    });
    return parts.reduce((word, part) => word.or(part));
  });
}
