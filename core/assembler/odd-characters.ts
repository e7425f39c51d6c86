/** What pasted text brings along from web pages, chats and word processors. */
import { hexDigits } from '../support/wording';

/** Marks of no width, which count as blanks as all kinds of space do. For use inside a character class. */
export const ZERO_WIDTH = '\\u200b-\\u200f\\u2060';

const UNPRINTABLE = /(?![\t\n])[\p{Cc}\p{Cf}]/gu;

const LOOK_ALIKES: readonly (readonly [RegExp, string])[] = [
  [/[\u201c\u201d]/, 'quote; write "'],
  [/[\u2018\u2019]/, "quote; write '"],
  [/[\u2010-\u2015\u2212]/, 'dash; write -'],
];

/** A message quotes the source, so it may hold what nobody can see, or what a terminal would obey. */
export function nameUnprintable(message: string): string {
  return message.replace(
    UNPRINTABLE,
    (character) => `<U+${hexDigits(character.codePointAt(0) ?? 0, 4).toUpperCase()}>`,
  );
}

/** To append to a message that says `found` was not expected. */
export function lookAlikeRemark(found: string): string {
  const advice = LOOK_ALIKES.find(([pattern]) => pattern.test(found))?.[1];
  return advice === undefined ? '' : `, a typographic ${advice}`;
}
