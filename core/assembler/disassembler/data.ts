/** Prints bytes that are not instructions. */
import { wordsOf } from '../../object/bytes';
import { hexDigits } from '../../support/wording';

const WORDS_PER_LINE = 4;

/** `size` may go beyond the bytes; the rest is zeros. */
export function printData(bytes: Uint8Array, size: number): string[] {
  if (size > 4 && bytes.every((byte) => byte === 0)) return [`\t.zero ${size}`];
  const words = [...wordsOf(bytes)].map((word) => `0x${hexDigits(word, 8)}`);
  const lines: string[] = [];
  for (let index = 0; index < words.length; index += WORDS_PER_LINE) {
    lines.push(`\t.long ${words.slice(index, index + WORDS_PER_LINE).join(', ')}`);
  }
  const rest = [...bytes.subarray(words.length * 4)].map((byte) => `0x${hexDigits(byte, 2)}`);
  if (rest.length > 0) lines.push(`\t.byte ${rest.join(', ')}`);
  if (size > bytes.length) lines.push(`\t.zero ${size - bytes.length}`);
  return lines;
}

/** The word that fills these bytes, if it is one word over and over. */
export function repeatedWord(bytes: Uint8Array): number | undefined {
  const words = wordsOf(bytes);
  return words.byteLength === bytes.length && words.every((word) => word === words[0]) ? words[0] : undefined;
}
