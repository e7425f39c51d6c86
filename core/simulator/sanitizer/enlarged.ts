/** Zeros that are never touched take no memory, while each copy touches all that there is. */
const GROWTH = 4;

/** The same words, and zeros after them. */
export function enlarged(words: Uint32Array): Uint32Array<ArrayBuffer> {
  const larger = new Uint32Array(words.length * GROWTH);
  larger.set(words);
  return larger;
}
