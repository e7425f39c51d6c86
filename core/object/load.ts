import type { CodeObject } from './code-object';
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
  for (const { address, type, undefinedSymbol, addend } of object.relocations) {
    const origin = undefinedSymbol === undefined ? base : addressOfUndefined(undefinedSymbol);
    applyRelocation(image, address, type, origin + addend, base + BigInt(address));
  }
}
