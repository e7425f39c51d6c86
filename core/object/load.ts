import type { CodeObject, LoadRelocation } from './code-object';
import { applyRelocation } from './relocations';

/**
 * Fills `image`, which is `object.imageSize` zeroed bytes at the device address `base`.
 * `addressOfUndefined` gives a value to each symbol that the object uses without defining it.
 */
export function loadImage(
  object: CodeObject,
  image: Uint8Array,
  base: bigint,
  addressOfUndefined: (name: string) => bigint,
): void {
  for (const segment of object.segments) image.set(segment.bytes, segment.address);
  const originOf = ({ undefinedSymbol, isAbsolute }: LoadRelocation): bigint => {
    if (isAbsolute) return 0n;
    return undefinedSymbol === undefined ? base : addressOfUndefined(undefinedSymbol);
  };
  for (const relocation of object.relocations) {
    const { address, type, addend } = relocation;
    applyRelocation(image, address, type, originOf(relocation) + addend, base + BigInt(address));
  }
}
