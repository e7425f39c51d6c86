/** Makes a map from rows whose keys list, with blanks between, the words that share a description. */
export function glossary(rows: Readonly<Record<string, string>>, prefix = ''): ReadonlyMap<string, string> {
  return new Map(
    Object.entries(rows).flatMap(([words, text]) => words.split(' ').map((word) => [prefix + word, text])),
  );
}
